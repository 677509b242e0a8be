package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class ToleranceTest {
  private static <A> Optional<String> compare(Type<A> type, A got, A expected) {
    return Tolerance.DEFAULT.firstMismatch(type, type.memoryOf(got), type.memoryOf(expected));
  }

  @Test
  void roundingAndCancellationPassAtAnyScale() {
    for (float scale : new float[] {1e-20f, 1, 1e20f}) {
      float[] expected = {3 * scale, 0, -2 * scale};
      assertThat(
              compare(
                  Type.FLOAT, new float[] {3.0001f * scale, 1e-5f * scale, -2 * scale}, expected))
          .isEmpty();
      assertThat(compare(Type.FLOAT, new float[] {3 * scale, 0.01f * scale, -2 * scale}, expected))
          .get()
          .asString()
          .startsWith("element 1 is");
    }
  }

  @Test
  void oneHugeValueExcusesNothing() {
    double[] expected = new double[100];
    Arrays.fill(expected, 1);
    expected[0] = 1e30;
    double[] got = expected.clone();
    got[5] = 1.01;
    assertThat(compare(Type.DOUBLE, got, expected)).contains("element 5 is 1.01, not 1.0");
  }

  @Test
  void nanAndInfinityMatchOnlyThemselves() {
    float[] special = {Float.NaN, Float.POSITIVE_INFINITY, 0f};
    assertThat(
            compare(
                Type.FLOAT,
                new float[] {Float.intBitsToFloat(0xffc00001), Float.POSITIVE_INFINITY, -0f},
                special))
        .isEmpty();
    assertThat(compare(Type.FLOAT, new float[] {1, Float.POSITIVE_INFINITY, 0}, special))
        .isPresent();
    assertThat(compare(Type.FLOAT, new float[] {Float.NaN, Float.MAX_VALUE, 0}, special))
        .isPresent();
    assertThat(compare(Type.FLOAT, new float[] {Float.NaN}, new float[] {1})).isPresent();
  }

  @Test
  void integersAreExactButPaddingIsNotCompared() {
    assertThat(compare(Type.UINT, new int[] {7, -1}, new int[] {7, -2}))
        .contains("element 1 is 4294967295, not 4294967294");
    assertThat(compare(Type.INT.vector(3), new int[] {1, 2, 3, 4}, new int[] {1, 2, 3, 9}))
        .isEmpty();
  }
}
