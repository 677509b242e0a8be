package dev.kiln.bench;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.imaging.Filters;
import dev.kiln.imaging.Geometry;
import dev.kiln.imaging.Interpolation;
import ij.plugin.filter.GaussianBlur;
import ij.plugin.filter.RankFilters;
import ij.process.ImageProcessor;
import ij.process.ShortProcessor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Filters and geometry on 16-bit noise. */
final class FilterCases {
  private static final double TO_SCIPY = 4;
  private static final double TO_IMAGEJ = 2;

  private final NumPyRace race;
  private final CaseList cases;

  FilterCases(NumPyRace race, CaseList cases) {
    this.race = race;
    this.cases = cases;
  }

  void add() {
    addSteps(1, 97, 131);
    addSteps(TO_SCIPY, 7, 301, 257);
    if (!race.run.quick) {
      addSteps(TO_SCIPY, 2048, 2048);
      addSteps(TO_SCIPY, 32, 256, 256);
    }
    int side = race.run.quick ? 509 : 2048;
    // ImageJ's other windows are round, so it has only these in common.
    imageJ(
        "Gaussian 3",
        side,
        a -> Filters.gaussian(a, 3),
        ip -> new GaussianBlur().blurGaussian(ip, 3));
    imageJ("median 3", side, a -> Filters.median(a, 3), ip -> rank(ip, RankFilters.MEDIAN));
    imageJ("maximum 3", side, a -> Filters.max(a, 3), ip -> rank(ip, RankFilters.MAX));
    imageJ("mean 3", side, a -> Filters.mean(a, 3), ip -> rank(ip, RankFilters.MEAN));
    imageJ("rotate", side, a -> Geometry.rotate(a, 30), ip -> ip.rotate(-30));
  }

  private void addSteps(double target, long... shape) {
    for (Step step : STEPS) {
      String name = step.name + sides(shape);
      cases.add(
          name,
          () ->
              race.compare(name, step.formula, target, in -> step.work.apply(in[0]), noise(shape)));
    }
  }

  /** The end of a case's name. */
  static String sides(long... shape) {
    return Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining("x", ", ", ""));
  }

  private record Step(String name, String formula, UnaryOperator<NdArray> work) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(
              "Gaussian 1", "ndi.gaussian_filter(a, 1, output='f4')", a -> Filters.gaussian(a, 1)),
          new Step(
              "Gaussian 3", "ndi.gaussian_filter(a, 3, output='f4')", a -> Filters.gaussian(a, 3)),
          new Step("median 3", "ndi.median_filter(a, 3)", a -> Filters.median(a, 3)),
          new Step("median 5", "ndi.median_filter(a, 5)", a -> Filters.median(a, 5)),
          new Step("maximum 15", "ndi.maximum_filter(a, 15)", a -> Filters.max(a, 15)),
          new Step("top-hat 51", "ndi.white_tophat(a, 51)", a -> Filters.topHat(a, 51)),
          new Step("mean 5", "ndi.uniform_filter(a, 5, output='f4')", a -> Filters.mean(a, 5)),
          new Step("mean 31", "ndi.uniform_filter(a, 31, output='f4')", a -> Filters.mean(a, 31)),
          new Step("Laplacian", "ndi.laplace(a, output='f4')", a -> Filters.laplacian(a)),
          new Step(
              "gradient 2",
              "ndi.gaussian_gradient_magnitude(a, 2, output='f4')",
              a -> Filters.gradientMagnitude(a, 2)),
          new Step(
              "rotate",
              "ndi.rotate(a, 33, (-1, -2), reshape=False, order=1, output='f4')",
              a -> Geometry.rotate(a, 33)),
          new Step(
              "cubic zoom",
              "ndi.zoom(a, 1.2, mode='mirror', output='f4')",
              a -> Geometry.zoom(a, Interpolation.CUBIC, 1.2)));

  private static void rank(ImageProcessor picture, int kind) {
    new RankFilters().rank(picture, 1, kind);
  }

  /** ImageJ works in place, so it gets a copy. Its edges differ, so only the middle is compared. */
  private void imageJ(
      String step, int side, UnaryOperator<NdArray> work, Consumer<ImageProcessor> peer) {
    String name = step + ", " + side + "x" + side + ", ImageJ";
    cases.add(
        name,
        () -> {
          NdArray picture = noise(side, side);
          var original = new ShortProcessor(side, side, picture.toArray(Type.USHORT), null);
          ImageProcessor[] theirs = {original};
          for (Engine engine : race.engines()) {
            NdArray there = picture.on(engine);
            Contender imageJ =
                Contender.of(() -> {
                  theirs[0] = original.duplicate();
                  theirs[0].setInterpolationMethod(ImageProcessor.BILINEAR);
                  peer.accept(theirs[0]);
                });
            Contender kiln = Contender.of(() -> NumPyRace.finish(work.apply(there)));
            double[] millis = Contender.race(race.run, List.of(kiln, imageJ));
            NdArray row = work.apply(there).at(0, side / 2).on(Engine.JAVA);
            for (int x = side / 4; x < 3 * side / 4; x++) {
              Run.check(Math.abs(row.get(x).doubleValue() - theirs[0].get(x, side / 2)) < 50, name);
            }
            race.run.report(name, engine.name(), "ImageJ", millis[0], millis[1], TO_IMAGEJ);
          }
        });
  }

  private static NdArray noise(long... shape) {
    long size = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    int[] values = new SplittableRandom(size).ints(size, 0, 1 << Short.SIZE).toArray();
    return NdArray.of(values, shape).astype(Type.USHORT).dense();
  }
}
