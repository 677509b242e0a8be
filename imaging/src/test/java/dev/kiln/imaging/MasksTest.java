package dev.kiln.imaging;

import static dev.kiln.imaging.Samples.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Masks agree with SciPy on the JVM. {@link ObjectsOnDeviceTest} compares devices with that. */
@Tag("once")
class MasksTest {
  /** The bin after which the variance between the classes is greatest, for the counts in b. */
  private static final String BEST_BIN =
      "(lambda w, s: np.argmax((s[-1] * w - s * w[-1])[:-1] ** 2 / np.maximum(1, w * (w[-1] - w))[:-1]))"
          + "(np.cumsum(a * 1.0), np.cumsum(a * 1.0 * np.arange(len(a))))";

  private static NdArray row(float... values) {
    return NdArray.of(values, 1, values.length).on(Engine.JAVA);
  }

  @Test
  void fixedThresholdsSuitEveryType() {
    for (Type<?> type :
        List.of(
            Type.UCHAR,
            Type.CHAR,
            Type.USHORT,
            Type.SHORT,
            Type.INT,
            Type.UINT,
            Type.HALF,
            Type.FLOAT,
            Type.DOUBLE)) {
      NdArray picture = Samples.noise(type, 23, 41).transpose();
      for (double value : new double[] {-1e30, -0.5, 0, 17, 99.5, 40_000, 1e30}) {
        assertSame(
            type + " above " + value,
            Masks.above(picture, value),
            Scipy.eval("a.astype(float) > " + value, picture));
      }
    }
    assertThat(Masks.above(row(0.1f, Float.NaN, 0.2f), 0.1).toArray(Type.INT))
        .containsExactly(0, 0, 1);
  }

  @Test
  void otsuHasABinForEachInteger() {
    for (Type<?> type : List.of(Type.UCHAR, Type.USHORT, Type.SHORT, Type.CHAR)) {
      NdArray picture = Samples.noise(type, 3, 23, 41);
      NdArray counts = Scipy.eval("np.bincount(a.astype(int).ravel() - a.min())", picture);
      double expected =
          Scipy.eval("float(b.min()) + " + BEST_BIN, counts, picture).get().doubleValue();
      assertThat(Masks.otsuThreshold(picture)).isEqualTo(expected);
    }
  }

  @Test
  void otsuBinsFloatsOverTheirOwnRange() {
    NdArray picture = Scipy.eval("a ** 3", Samples.noise(Type.FLOAT, 23, 41)).on(Engine.JAVA);
    NdArray counts = Scipy.eval("np.histogram(a, 256)[0]", picture);
    NdArray expected =
        Scipy.eval("b > b.min() + np.ptp(b) / 256 * (0.5 + " + BEST_BIN + ")", counts, picture);
    for (String scale : List.of("1", "2.0 ** -120", "2.0 ** 108")) {
      assertSame(
          scale,
          Masks.otsu(Scipy.eval("a * np.float32(" + scale + ")", picture).on(Engine.JAVA)),
          expected);
    }
  }

  @Test
  void floatsOnTheEdgesOfBinsAreCountedAsNumPyDoes() {
    NdArray picture =
        Scipy.eval("(a % 1025 * 0.1 - 7).astype('f4')", Samples.noise(Type.USHORT, 1100, 1001));
    assertThat(new HostFloats(picture.toArray(Type.FLOAT)).histogram(256))
        .isEqualTo(Scipy.eval("np.histogram(a, 256)[0]", picture).toArray(Type.LONG));
  }

  @Test
  void otsuTakesFlatAndBrokenPictures() {
    float infinity = Float.POSITIVE_INFINITY;
    assertThat(Masks.otsu(row(5, 5)).toArray(Type.INT)).containsExactly(0, 0);
    assertThat(Masks.otsuThreshold(row(5, 5).astype(Type.UCHAR))).isEqualTo(5);
    assertThat(Masks.otsu(row(Float.NaN, infinity)).toArray(Type.INT)).containsExactly(0, 0);
    assertThat(Masks.otsu(row(1, Float.NaN, 9, infinity, -infinity)).toArray(Type.INT))
        .containsExactly(0, 0, 1, 1, 0);
    for (Type<?> type : List.of(Type.INT, Type.UINT, Type.LONG, Type.DOUBLE)) {
      assertThat(Masks.otsu(row(1, 7, 2e9f).astype(type)).toArray(Type.INT))
          .containsExactly(0, 0, 1);
    }
    for (float low : new float[] {0, 1, Math.nextUp(1f), -3e38f}) {
      assertThat(Masks.otsu(row(low, Math.nextUp(low), Float.NaN)).toArray(Type.INT))
          .containsExactly(0, 1, 0);
    }
  }

  @Test
  void morphologyAgreesWithScipy() {
    int times = 0;
    for (NdArray mask : Blobs.assorted()) {
      for (Connectivity neighbours : Connectivity.values()) {
        times = times % 3 + 1;
        List<NdArray> results =
            List.of(
                Masks.erode(mask, times, neighbours),
                Masks.dilate(mask, times, neighbours),
                Masks.open(mask, times, neighbours),
                Masks.close(mask, times, neighbours));
        NdArray expected =
            Scipy.eval(
                "[f(a, %s, %d, brute_force=True) for f in (ndi.binary_erosion, ndi.binary_dilation, ndi.binary_opening, ndi.binary_closing)]"
                    .formatted(Blobs.structure(neighbours), times),
                mask);
        for (int step = 0; step < results.size(); step++) {
          assertSame("step " + step + " by " + neighbours, results.get(step), expected.at(0, step));
        }
      }
      assertSame("holes", Masks.fillHoles(mask), Scipy.eval("ndi.binary_fill_holes(a)", mask));
    }
  }

  @Test
  void noStepsChangeNothingAndEndlessOnesEnd() {
    NdArray mask = Blobs.speckles(0.1, 5, 40);
    assertSame("none", Masks.open(mask, 0), Masks.above(mask, 0));
    assertSame("endless", Masks.dilate(mask, Integer.MAX_VALUE), Masks.above(mask, -1));
  }

  @Test
  void distancesAreExact() {
    for (NdArray mask : Blobs.assorted()) {
      assertDistances(mask, 0, 1);
      assertDistances(
          mask, 3e-7, mask.rank() == 2 ? new double[] {0.3, 1.1} : new double[] {2.5, 0.3, 0.4});
    }
    assertDistances(Blobs.speckles(0.9995, 1100, 70), 0, 1);
    assertDistances(Blobs.speckles(0.9998, 30, 40, 50), 0, 1);
    assertDistances(Blobs.speckles(0.9998, 3, 9001).transpose(), 3e-7, 1e-25);
  }

  private static void assertDistances(NdArray mask, double share, double... spacing) {
    NdArray expected =
        Scipy.eval(
            "ndi.distance_transform_edt(a, b * np.ones(a.ndim)).astype('f')",
            mask,
            NdArray.of(spacing));
    Samples.assertClose("distances", Masks.distance(mask, spacing), expected, share);
  }

  @Test
  void emptyPicturesGiveEmptyResults() {
    for (long[] shape : new long[][] {{0, 5}, {5, 0}, {0, 3, 4}}) {
      NdArray none = NdArray.zeros(Type.FLOAT, shape);
      assertThat(
              List.of(
                  Masks.otsu(none),
                  Masks.close(none, 1),
                  Masks.fillHoles(none),
                  Masks.distance(none)))
          .allSatisfy(result -> assertThat(result.shape()).isEqualTo(shape));
    }
  }

  @Test
  void badInputIsNamed() {
    NdArray mask = Blobs.speckles(0.5, 4, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Masks.otsu(mask.reshape(16)))
        .withMessageContaining("[16]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Masks.above(mask, Double.NaN))
        .withMessageContaining("NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Masks.erode(mask, -1))
        .withMessageContaining("-1 times");
    for (double[] spacing : new double[][] {{1, 1, 1}, {0}, {1, Double.NaN}, {1e-9, 1e9}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Masks.distance(mask, spacing))
          .withMessageContaining("spacing");
    }
  }
}
