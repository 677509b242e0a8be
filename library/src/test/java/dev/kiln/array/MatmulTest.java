package dev.kiln.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.floating.Hardware;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kernels for every kind of hardware run on the JVM too, where breadth costs no builds. */
class MatmulTest {
  private NumPyCases cases = new NumPyCases(Engine.JAVA);
  private Hardware hardware = Hardware.JVM;

  @AfterEach
  void check() throws Exception {
    cases.close();
  }

  private NdArray floats(long... shape) {
    return cases.noise(Type.FLOAT, shape);
  }

  private NdArray expect(NdArray a, NdArray b) {
    NdArray product = Products.matmul(a, b, _ -> hardware);
    double share =
        switch (product.type().scalar()) {
          case HALF -> 5e-4;
          case FLOAT -> 2e-6;
          case DOUBLE -> 1e-14;
          default -> 0;
        };
    String formula = share == 0 ? "a @ b" : "near(wide(a) @ wide(b), " + share + ")";
    cases.check(formula, product, a, b);
    return product;
  }

  @Tag("once")
  @ParameterizedTest
  @EnumSource
  void everyShapeAndLayoutGivesNumPysProduct(Hardware hardware) {
    this.hardware = hardware;
    for (int rows : List.of(1, 3, 5, 24, 31, 129)) {
      for (int columns : List.of(1, 4, 33, 128)) {
        int depth = 1 + (rows * 7 + columns) % 70;
        expect(floats(rows, depth), floats(depth, columns));
      }
    }
    expect(cases.noise(Type.DOUBLE, 131, 37), cases.noise(Type.DOUBLE, 37, 1031));
    expect(cases.noise(Type.DOUBLE, 5, 1031), cases.noise(Type.DOUBLE, 1031));
    expect(floats(101, 6007), floats(6007, 25));
    expect(floats(3, 61, 101), floats(3, 67, 101).transpose(0, 2, 1));
    expect(floats(601), floats(601, 523));
    expect(floats(10007), floats(10007));
    expect(floats(29, 1009), floats(1009));
    expect(floats(1009), floats(1009, 29));
    expect(floats(2, 3, 307), floats(2, 5, 307).transpose(0, 2, 1));
    expect(floats(37, 29).transpose(), floats(41, 37).transpose());
    expect(floats(60, 80).slice(0, 1, 60, 2).flip(1), floats(160, 50).slice(0, 0, 160, 2).flip(1));
    expect(floats(37).broadcastTo(30, 37), floats(37, 1).broadcastTo(37, 26));
    for (int side : List.of(3, 25)) {
      expect(floats(7, side, 4), floats(7, 4, side));
      expect(floats(2, 1, side, 5), floats(3, 5, side));
      expect(floats(2, 3, side, 5), floats(5, side));
      expect(floats(side, 600), floats(3, 600, 6));
      expect(floats(side, 2, 5).moveAxis(0, 1), floats(1, 5, side));
      expect(floats(5), floats(2, 5, side));
      expect(floats(2, side, 5), floats(5));
    }
    expect(cases.noise(Type.LONG, 30, 300), cases.noise(Type.LONG, 300, 26));

    // What is not finite reaches its own row and column, and no other.
    float[] a = floats(25, 35).toArray(Type.FLOAT);
    float[] b = floats(35, 27).toArray(Type.FLOAT);
    a[a.length - 1] = Float.NaN;
    b[3 * 27 + 26] = Float.POSITIVE_INFINITY;
    expect(
        NdArray.of(a, 25, 35).on(Engine.JAVA),
        NdArray.of(Type.FLOAT, MemorySegment.ofArray(b), 35, 27));
  }

  /** The simulator gets a GPU's kernels. */
  @Test
  void aDeviceRunsEachKernel() {
    cases = new NumPyCases(Drivers.device());
    hardware = Hardware.of(floats(1).home());
    NdArray a = floats(2, 25, 19);
    expect(a, floats(2, 35, 19).transpose(0, 2, 1));
    expect(floats(17, 263), floats(263));
    expect(floats(7), floats(7, 37));
  }

  @Tag("once")
  @Test
  void aDeviceMultipliesTilesOfDoubles() {
    cases = new NumPyCases(Drivers.device());
    hardware = Hardware.of(floats(1).home());
    expect(cases.noise(Type.DOUBLE, 125, 119), cases.noise(Type.DOUBLE, 119, 135));
  }

  /** Only NVIDIA's GPUs take the halves and doubles to tensor cores. */
  @Tag("once")
  @Test
  void groupsTakeSidesThatLieInChunksAndCopyTheOthers() {
    cases = new NumPyCases(Drivers.device());
    hardware = Hardware.GPU;
    for (Type<?> type : List.of(Type.FLOAT, Type.HALF, Type.DOUBLE)) {
      NdArray a = cases.noise(type, 2, 72, 104);
      NdArray b = cases.noise(type, 2, 104, 136);
      expect(a, b);
      expect(a.flip(1).slice(2, 8, 104), b.at(0, 1).slice(0, 0, 96).slice(1, 8, 32));
      expect(a.slice(2, 1, 36), b.slice(1, 0, 35).slice(2, 1, 68));
      expect(b.transpose(0, 2, 1), a.transpose(0, 2, 1).slice(2, 0, 70));
      expect(cases.noise(type, 25, 1001), cases.noise(type, 1001, 5));
    }
  }

  @Tag("once")
  @Test
  void typesAreNumPys() {
    record Case(Type<?> left, Type<?> right, Type<?> product) {}
    for (Case types :
        List.of(
            new Case(Type.HALF, Type.HALF, Type.HALF),
            new Case(Type.HALF, Type.FLOAT, Type.FLOAT),
            new Case(Type.FLOAT, Type.DOUBLE, Type.DOUBLE),
            new Case(Type.INT, Type.FLOAT, Type.DOUBLE),
            new Case(Type.FLOAT2, Type.FLOAT2, Type.FLOAT2),
            new Case(Type.FLOAT2, Type.HALF, Type.FLOAT2),
            new Case(Type.FLOAT, Type.FLOAT2, Type.FLOAT2),
            new Case(Type.CHAR, Type.CHAR, Type.CHAR),
            new Case(Type.UCHAR, Type.INT, Type.INT))) {
      NdArray product = expect(cases.noise(types.left, 25, 999), cases.noise(types.right, 999, 5));
      assertThat(product.type()).isEqualTo(types.product);
    }
  }

  @Tag("once")
  @Test
  void emptySumsAreZerosAndTheResultLivesWithItsOperands() {
    expect(floats(3, 0), floats(0, 2));
    expect(floats(0, 3), floats(3, 2));
    expect(floats(0, 2, 3), floats(3));
    expect(floats(0), floats(0));
    NdArray free = NdArray.of(new float[] {1, 2, 3, 4}, 2, 2);
    assertThat(free.matmul(free).engine()).isEmpty();
    assertThat(free.matmul(free.on(Engine.JAVA)).engine()).contains(Engine.JAVA);
  }

  @Tag("once")
  @Test
  void aLongSumOfFloatsStaysAccurate() {
    NdArray tenths = NdArray.of(new float[] {0.1f}).on(Engine.JAVA).broadcastTo(30_000_000);
    assertThat(tenths.matmul(tenths).get().doubleValue()).isCloseTo(300_000, within(10.0));
  }

  @Tag("once")
  @Test
  void aRefusalShowsBothShapes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> floats(2, 3).matmul(floats(4, 5)))
        .withMessage(
            "the shapes (2, 3) and (4, 5) have no matrix product: the first has 3 columns, and the second 4 rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> floats(2, 1, 3).matmul(floats(4, 3, 5)))
        .withMessageContainingAll("(2, 1, 3) and (4, 3, 5)", "do not broadcast");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> floats(1).reshape().matmul(floats(1)))
        .withMessageContaining("each needs an axis");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> floats(1).broadcastTo(1L << 31, 1).matmul(floats(1)))
        .withMessageContaining("2^31 rows");
  }
}
