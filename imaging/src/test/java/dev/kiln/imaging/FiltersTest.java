package dev.kiln.imaging;

import static dev.kiln.imaging.Samples.assertSame;
import static dev.kiln.imaging.Samples.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FiltersTest {
  private static final double ROUNDING = 2e-6;

  /** SciPy's own filters of rank go wrong a few sides past the edge, so it gets a padded copy. */
  private static final String PADDED =
      "ndi.%s(np.pad(a, 12, '%s'), %s)[(slice(12, -12),) * a.ndim]";

  private static final List<UnaryOperator<NdArray>> ALL =
      List.of(
          a -> Filters.gaussian(a, 0.5),
          a -> Filters.mean(a, 5),
          a -> Filters.median(a, 3),
          a -> Filters.median(a, 5),
          a -> Filters.min(a, 5),
          a -> Filters.max(a, 5));

  private static List<NdArray> pictures() {
    return List.of(
        noise(Type.USHORT, 13, 17),
        noise(Type.UCHAR, 1, 1),
        noise(Type.FLOAT, 2, 3),
        noise(Type.SHORT, 9, 1),
        noise(Type.FLOAT, 11, 14).transpose().flip(0),
        noise(Type.UCHAR, 5, 7, 11),
        noise(Type.FLOAT, 1, 3, 2));
  }

  private static String mode(Edge edge) {
    return "mode='" + edge.name().toLowerCase(Locale.ROOT) + "'";
  }

  private static String padding(Edge edge) {
    return switch (edge) {
      case REFLECT -> "symmetric";
      case MIRROR -> "reflect";
      case NEAREST -> "edge";
      case WRAP -> "wrap";
      case CONSTANT -> "constant";
    };
  }

  private static void same(NdArray actual, String expression, NdArray... inputs) {
    assertSame(expression, actual, Scipy.eval(expression, inputs));
  }

  /** Derivatives cancel, so the error is measured against the input. */
  private static void close(NdArray actual, String function, String arguments, NdArray... inputs) {
    String expression = "ndi.%s(a.astype('f8'), %s).astype('f4')".formatted(function, arguments);
    NdArray expected = Scipy.eval(expression, inputs);
    double scale = Math.max(Samples.greatest(inputs[0]), Samples.greatest(expected));
    Samples.assertWithin(expression, actual, expected, ROUNDING * scale);
  }

  @ParameterizedTest
  @EnumSource
  void linearFiltersAgreeWithScipy(Edge edge) {
    String mode = mode(edge);
    for (NdArray a : pictures()) {
      double[] sigmas = a.rank() == 2 ? new double[] {0, 3.3} : new double[] {0.7, 0.1, 2};
      int[] sizes = a.rank() == 2 ? new int[] {20, 19} : new int[] {2, 4, 1};
      String each = Arrays.toString(sigmas) + ", " + mode;
      close(Filters.gaussian(a, edge, sigmas), "gaussian_filter", each, a);
      close(Filters.gaussian(a, edge, 1), "gaussian_filter", "1, " + mode, a);
      close(Filters.gaussian(a, edge, 0), "gaussian_filter", "0, " + mode, a);
      close(Filters.mean(a, edge, 3), "uniform_filter", "3, " + mode, a);
      close(Filters.mean(a, edge, sizes), "uniform_filter", Arrays.toString(sizes) + "," + mode, a);
      close(
          Filters.gradientMagnitude(a, edge, 1.5),
          "gaussian_gradient_magnitude",
          "1.5, " + mode,
          a);
      close(Filters.laplacian(a, edge, 1.5), "gaussian_laplace", "1.5, " + mode, a);
      close(Filters.laplacian(a, edge), "laplace", mode, a);
      NdArray b = a.rank() == 2 ? noise(Type.FLOAT, 4, 5) : noise(Type.FLOAT, 3, 1, 2);
      close(Filters.convolve(a, edge, b), "convolve", "b, " + mode, a, b);
    }
  }

  @ParameterizedTest
  @EnumSource
  void filtersOfRankEqualScipys(Edge edge) {
    for (NdArray a : pictures()) {
      int[] uneven = a.rank() == 2 ? new int[] {4, 21} : new int[] {1, 3, 3};
      for (int[] sizes : List.of(new int[] {1}, new int[] {2}, new int[] {3}, uneven)) {
        String size = sizes.length == 1 ? "" + sizes[0] : Arrays.toString(sizes);
        String padding = padding(edge);
        same(Filters.median(a, edge, sizes), PADDED.formatted("median_filter", padding, size), a);
        same(Filters.min(a, edge, sizes), PADDED.formatted("minimum_filter", padding, size), a);
        same(Filters.max(a, edge, sizes), PADDED.formatted("maximum_filter", padding, size), a);
        same(
            Filters.topHat(a, edge, sizes),
            "ndi.white_tophat(a, %s, %s)".formatted(size, mode(edge)),
            a);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void longWindowsFindTheSameExtremes(Edge edge) {
    for (int size : new int[] {25, 26, 50, 51, 98, 99, 300}) {
      // Ints take the kernels that a device runs, and shorts go by rows.
      NdArray a = noise(size % 2 == 0 ? Type.SHORT : Type.INT, 29, 2, 131);
      String rest = "_filter(a, %s, " + mode(edge) + ")";
      same(
          Filters.max(a, edge, 1, 1, size),
          "ndi.maximum" + rest.formatted("(1, 1, " + size + ")"),
          a);
      same(
          Filters.min(a, edge, size, 1, 1),
          "ndi.minimum" + rest.formatted("(" + size + ", 1, 1)"),
          a);
    }
  }

  @Test
  void largerPicturesAreSharedInBands() {
    // The last is a view that starts inside its array, and too wide to keep a band of.
    NdArray wide = noise(Type.UCHAR, 10, 24, 40_000).slice(0, 1, 10);
    for (NdArray a : List.of(noise(Type.USHORT, 11, 131, 37), noise(Type.FLOAT, 211, 1100))) {
      close(Filters.gaussian(a, 1), "gaussian_filter", "1", a);
      close(Filters.mean(a, 6), "uniform_filter", "6", a);
      close(Filters.laplacian(a), "laplace", "", a);
      same(Filters.median(a, 3), "ndi.median_filter(a, 3)", a);
      same(Filters.topHat(a, 26), "ndi.white_tophat(a, 26)", a);
    }
    same(Filters.min(wide, 7, 5, 2), "ndi.minimum_filter(a, (7, 5, 2))", wide);
  }

  @Test
  void filtersOfRankKeepEveryType() {
    for (Type<?> type : List.of(Type.CHAR, Type.INT, Type.UINT, Type.LONG, Type.DOUBLE)) {
      NdArray a = noise(type, 7, 9);
      same(Filters.median(a, 3), "ndi.median_filter(a, 3)", a);
      same(Filters.median(a, 4), "ndi.median_filter(a, 4)", a);
      same(Filters.min(a, 3), "ndi.minimum_filter(a, 3)", a);
      same(Filters.max(a, 4), "ndi.maximum_filter(a, 4)", a);
      same(Filters.topHat(a, 3), "ndi.white_tophat(a, 3)", a);
    }
  }

  @Test
  void aMedianMayHaveALargeWindow() {
    for (Type<?> type : List.of(Type.UCHAR, Type.SHORT, Type.FLOAT, Type.LONG)) {
      NdArray a = noise(type, 2, 19);
      same(
          Filters.median(a, 33),
          "ndi.median_filter(np.pad(a, 16, 'symmetric'), 33)[16:-16, 16:-16]",
          a);
    }
  }

  @Test
  void aFlatPictureStaysFlat() {
    for (NdArray a :
        List.of(
            Scipy.eval("np.full((3, 4, 5), 65535, 'u2')"),
            Scipy.eval("np.ones((4, 5), 'u1')"),
            Scipy.eval("np.full((4, 5), 0.1, 'f4')"))) {
      for (int size = 1; size < 60; size++) {
        assertSame("mean " + size, Filters.mean(a.on(Engine.JAVA), size), a.astype(Type.FLOAT));
        assertSame(
            "blur " + size, Filters.gaussian(a.on(Engine.JAVA), size / 7.0), a.astype(Type.FLOAT));
      }
    }
  }

  @Test
  void aNanSpoilsOnlyTheWindowsThatHoldIt() {
    for (String type : List.of("f4", "f8")) {
      NdArray a =
          Scipy.eval("np.where(np.arange(399) == 200, -np.nan, 1).astype('" + type + "')")
              .reshape(19, 21)
              .on(Engine.JAVA);
      int[] spoiled = {25, 25, 9, 25, 25, 25};
      for (int i = 0; i < spoiled.length; i++) {
        double[] values = ALL.get(i).apply(a).toArray(Type.DOUBLE);
        assertThat(Arrays.stream(values).filter(Double::isNaN).count()).isEqualTo(spoiled[i]);
      }
    }
  }

  @Test
  void anEmptyPictureGivesAnEmptyResult() {
    for (UnaryOperator<NdArray> filter : ALL) {
      assertThat(filter.apply(NdArray.zeros(Type.UCHAR, 0, 5)).shape()).containsExactly(0, 5);
      assertThat(filter.apply(NdArray.zeros(Type.FLOAT, 2, 3, 0).on(Drivers.device())).shape())
          .containsExactly(2, 3, 0);
    }
  }

  @Test
  void aDeviceGivesTheSameBitsAsTheJvm() {
    NdArray picture = noise(Type.USHORT, 13, 53);
    NdArray stack = noise(Type.FLOAT, 3, 5, 37);
    stack.writableCells().setFloat(1, 0, 20, Float.NaN);
    onDevice(picture, a -> Filters.gaussian(a, 1.5));
    onDevice(picture, a -> Filters.median(a, 3));
    onDevice(picture, a -> Filters.median(a, Edge.CONSTANT, 5));
    onDevice(picture, a -> Filters.topHat(a, Edge.WRAP, 1, 30));
    onDevice(stack, a -> Filters.mean(a, Edge.MIRROR, 1, 1, 99));
    onDevice(stack, a -> Filters.min(a, 3, 3, 1));
    onDevice(stack, a -> Filters.laplacian(a));
    onDevice(stack, a -> Filters.median(a, 3));
    onDevice(picture, a -> Filters.mean(a, 5));
    if (!Drivers.isSimulator()) {
      // The middles of these rows have a kernel of their own.
      onDevice(noise(Type.FLOAT, 223, 301), a -> Filters.gaussian(a, Edge.CONSTANT, 0, 5));
      onDevice(noise(Type.FLOAT, 223, 301), a -> Filters.min(a, 1, 38));
    }
  }

  @Test
  @Tag("once")
  void aGpuComparesFloatsToTheSameBits() {
    Device gpu = Drivers.altered(Drivers.device(), Map.of("type", DeviceType.GPU));
    NdArray a = noise(Type.FLOAT, 5, 37);
    a.writableCells().setFloat(1, 20, Float.NaN);
    assertSame("top-hat", Filters.topHat(a.on(gpu), 3), Filters.topHat(a, 3));
  }

  private static void onDevice(NdArray a, UnaryOperator<NdArray> filter) {
    NdArray result = filter.apply(a.on(Drivers.device()));
    assertThat(result.engine()).contains(Drivers.device());
    assertSame("on the device", result, filter.apply(a));
  }

  @Test
  void badArgumentsAreNamed() {
    NdArray a = noise(Type.UCHAR, 4, 4);
    refused(() -> Filters.gaussian(a, -1), "a sigma must be from 0 to 2097152, not -1.0");
    refused(() -> Filters.gaussian(a, Double.NaN), "not NaN");
    refused(() -> Filters.gaussian(a, 1, 2, 3), "one for each of the 2 axes, not 3");
    refused(() -> Filters.gradientMagnitude(a, 0, 1), "sigmas above 0");
    refused(() -> Filters.max(a), "give one size");
    refused(() -> Filters.mean(a, 0), "size must be from 1");
    refused(() -> Filters.median(a, 65536), "[65536, 65536] holds more");
    refused(() -> Filters.min(a.reshape(16), 3), "the shape is [16]");
    refused(() -> Filters.min(NdArray.zeros(Type.FLOAT.vector(2), 2, 2), 3), "cannot hold float2");
    refused(() -> Filters.convolve(a, a.reshape(16)), "the weights need 2 axes");
  }

  private static void refused(Runnable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
  }
}
