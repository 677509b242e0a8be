package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.Philox;
import dev.kiln.imaging.Filters;
import dev.kiln.imaging.Geometry;
import dev.kiln.imaging.Labels;
import dev.kiln.imaging.Masks;
import dev.kiln.imaging.Measurements;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Imaging on a GPU, beside CuPy's {@code ndimage}. Each target is CuPy's milliseconds on an H100,
 * over those wanted there.
 */
final class GpuImagingCases {
  /** Every so many samples of a result are checked. */
  private static final int CHECKED = 997;

  /** So many standard deviations above the mean leave 15%. */
  private static final double BLOBS = 1.036;

  private final NumPyRace race;
  private final Device gpu;
  private final boolean isStack;
  private final String sides;
  private final NdArray floats;
  private final NdArray shorts;
  private final NdArray mask;

  private GpuImagingCases(NumPyRace race, Device gpu, long... shape) {
    this.race = race;
    this.gpu = gpu;
    isStack = shape.length == 3;
    sides = FilterCases.sides(shape);
    floats = Philox.of(19).on(gpu).uniform(Type.FLOAT, shape).dense();
    shorts = floats.times(65_535).astype(Type.USHORT).dense();
    mask = ObjectCases.blobs(floats, BLOBS);
  }

  static void run(NumPyRace race, Device gpu) throws Exception {
    new GpuImagingCases(race, gpu, 8192, 8192).run();
    new GpuImagingCases(race, gpu, 256, 512, 512).run();
  }

  private void run() throws Exception {
    race.load(floats, shorts, mask);
    step(
        "Gaussian 3",
        "ndi.gaussian_filter(a, 3)",
        5.46,
        8.47 / 1.6,
        () -> Filters.gaussian(floats, 3));
    step(
        "median 3",
        "ndi.median_filter(b, 3)",
        1.82 / 0.6,
        10.4 / 2.5,
        () -> Filters.median(shorts, 3));
    step(
        "median 5",
        "ndi.median_filter(b, 5)",
        6.85 / 2.5,
        115 / 30.0,
        () -> Filters.median(shorts, 5));
    step(
        "maximum 15", "ndi.maximum_filter(a, 15)", 2.62, 4.11 / 1.6, () -> Filters.max(floats, 15));
    step("label", "ndi.label(c)[0]", 2.96 / 1.4, 3.08 / 1.5, () -> Labels.of(mask));
    step(
        "distance",
        "ndi.distance_transform_edt(c)",
        7.87 / 3.5,
        6.88 / 3.4,
        () -> Masks.distance(mask));
    step(
        "rotate",
        "ndi.rotate(a, 33, (-1, -2), reshape=False, order=1)",
        2,
        0.81 / 0.4,
        () -> Geometry.rotate(floats, 33));
    if (race.run.includes("measure" + sides)) {
      measure(Labels.of(mask));
    }
  }

  private void step(String name, String formula, double flat, double deep, Supplier<NdArray> work)
      throws Exception {
    if (race.run.includes(name + sides)) {
      NdArray result = work.get();
      NdArray some = result.reshape(-1).slice(0, 0, result.size(), CHECKED);
      check(name, some.toArray(Type.DOUBLE), formula + ".ravel()[::" + CHECKED + "]");
      time(name, formula, isStack ? deep : flat, () -> finish(work.get()));
    }
  }

  /** CuPy is asked only for the means. */
  private void measure(NdArray labels) throws Exception {
    race.load(shorts, labels);
    Measurements measured = Labels.measure(labels, shorts);
    double[] means =
        IntStream.rangeClosed(1, measured.count()).mapToDouble(measured::mean).toArray();
    check(
        "measure",
        means,
        "(np.bincount(b.ravel(), a.ravel().astype('f8')) / np.bincount(b.ravel()))[1:]");
    String formula = "ndi.mean(a, b, np.arange(1, " + (means.length + 1) + "))";
    time(
        "measure",
        formula,
        isStack ? 185 : 5029,
        () -> Run.check(Labels.measure(labels, shorts).count() == means.length, "the count"));
  }

  /** CuPy works out places in floats, so a few at the edge of a turned picture may differ. */
  private void check(String name, double[] found, String formula) throws Exception {
    double[] expected = race.value(formula).toArray(Type.DOUBLE);
    long wrong =
        IntStream.range(0, found.length)
            .filter(i -> !(Math.abs(found[i] - expected[i]) <= 5e-3))
            .count();
    Run.check(found.length == expected.length && wrong <= found.length / 10_000, name + sides);
  }

  private void time(String name, String formula, double target, Run.Task task) throws Exception {
    double ours = Contender.race(race.run, List.of(Contender.of(task)))[0];
    double once = race.peer(formula).millis(1);
    double theirs = once > 2000 ? once : race.peer(formula).millis(5);
    race.run.report(name + sides, gpu.name(), "CuPy", ours, theirs, target);
  }

  /** Frees the result at once, as Python does. */
  private static void finish(NdArray result) {
    NumPyRace.finish(result);
    if (result.data() instanceof Buffer<?> buffer) {
      buffer.close();
    }
  }
}
