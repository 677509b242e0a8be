package dev.kiln.bench;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.imaging.Connectivity;
import dev.kiln.imaging.Filters;
import dev.kiln.imaging.Labels;
import dev.kiln.imaging.Masks;
import dev.kiln.imaging.Measurements;
import ij.plugin.filter.EDM;
import ij.process.ByteProcessor;
import ij.process.ImageProcessor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Masks and labels, on blobs that cover a fifth of a picture, and on each step's worst case. */
record ObjectCases(NumPyRace race, CaseList cases) {
  private static final double TO_SCIPY = 4;
  private static final double TO_IMAGEJ = 2;

  private static final String MEASURE =
      "(lambda i: np.column_stack([np.bincount(a.ravel())[1:], ndi.mean(b, a, i), ndi.minimum(b, a, i),"
          + " ndi.maximum(b, a, i), np.array(ndi.center_of_mass(a > 0, a, i))[:, -1]]))(np.arange(a.max()) + 1)";

  void add() {
    addSteps(1, 97, 131);
    addSteps(TO_SCIPY, 7, 301, 257);
    if (!race.run.quick) {
      addSteps(TO_SCIPY, 2048, 2048);
      addSteps(TO_SCIPY, 64, 256, 256);
    }
    imageJ(
        "dilate",
        a -> Masks.dilate(a, 1, Connectivity.CORNERS),
        picture -> {
          picture.dilate(1, 0);
          return picture;
        },
        (ours, theirs) ->
            Arrays.equals(ours.toArray(Type.UCHAR), Masks.above(theirs, 0).toArray(Type.UCHAR)));
    // ImageJ's distances are not quite exact, and its watershed cuts in slightly other places.
    imageJ(
        "distance",
        Masks::distance,
        picture -> new EDM().makeFloatEDM(picture, 0, false),
        (ours, theirs) -> ours.minus(theirs).abs().max().get().doubleValue() < 0.5);
    imageJ(
        "split",
        a -> Labels.split(a, 0.5),
        picture -> {
          new EDM().toWatershed(picture);
          return picture;
        },
        (ours, theirs) ->
            Math.abs((double) Labels.count(ours) / Labels.count(Labels.of(theirs)) - 1) < 0.15);
  }

  private void addSteps(double target, long... shape) {
    String sides = FilterCases.sides(shape);
    Supplier<NdArray> blobs = () -> blobs(shape);
    Supplier<NdArray> speckles = () -> Masks.above(noise(shape), 0.5);
    Supplier<NdArray> solid = () -> Masks.above(noise(shape), 1e-5);
    String distance = "ndi.distance_transform_edt(a)";
    add("label" + sides, "ndi.label(a)[0]", target, Labels::of, blobs);
    add("label speckles" + sides, "ndi.label(a)[0]", target, Labels::of, speckles);
    add("distance" + sides, distance, target, Masks::distance, blobs);
    add("distance in one object" + sides, distance, target, Masks::distance, solid);
    add(
        "open 2" + sides,
        "ndi.binary_opening(a, iterations=2)",
        target,
        a -> Masks.open(a, 2),
        blobs);
    add("fill holes" + sides, "ndi.binary_fill_holes(a)", target, Masks::fillHoles, blobs);
    String name = "measure" + sides;
    cases.add(
        name,
        () ->
            race.compare(
                name,
                MEASURE,
                target,
                in -> table(Labels.measure(in[0], in[1])),
                Labels.of(blobs.get()),
                noise(shape).times(60_000).astype(Type.USHORT)));
  }

  private void add(
      String name,
      String formula,
      double target,
      UnaryOperator<NdArray> work,
      Supplier<NdArray> mask) {
    cases.add(name, () -> race.compare(name, formula, target, in -> work.apply(in[0]), mask.get()));
  }

  private void imageJ(
      String step,
      UnaryOperator<NdArray> work,
      Function<ByteProcessor, ImageProcessor> peer,
      BiPredicate<NdArray, NdArray> agree) {
    int side = race.run.quick ? 509 : 2048;
    String name = step + ", " + side + "x" + side + ", ImageJ";
    cases.add(
        name,
        () -> {
          NdArray mask = blobs(side, side);
          byte[] pixels = mask.times(255).toArray(Type.UCHAR);
          Supplier<ImageProcessor> theirs =
              () -> peer.apply(new ByteProcessor(side, side, pixels.clone()));
          NdArray expected =
              NdArray.of((float[]) theirs.get().convertToFloat().getPixels(), side, side);
          for (Engine engine : race.engines()) {
            NdArray there = mask.on(engine);
            Run.check(agree.test(work.apply(there), expected), name);
            Contender kiln = Contender.of(() -> NumPyRace.finish(work.apply(there)));
            Contender imageJ =
                Contender.of(
                    () -> peer.apply(new ByteProcessor(side, side, pixels.clone())).getPixels());
            double[] millis = Contender.race(race.run, List.of(kiln, imageJ));
            race.run.report(name, engine.name(), "ImageJ", millis[0], millis[1], TO_IMAGEJ);
          }
        });
  }

  private static NdArray table(Measurements measured) {
    double[] rows =
        IntStream.rangeClosed(1, measured.count())
            .mapToObj(label -> {
              double[] centre = measured.centroid(label);
              return new double[] {
                (double) measured.area(label),
                measured.mean(label),
                measured.min(label),
                measured.max(label),
                centre[centre.length - 1]
              };
            })
            .flatMapToDouble(Arrays::stream)
            .toArray();
    return NdArray.of(rows, measured.count(), -1);
  }

  private static NdArray noise(long... shape) {
    long size = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    return NdArray.of(new SplittableRandom(size).doubles(size).toArray(), shape)
        .on(Engine.JAVA)
        .astype(Type.FLOAT);
  }

  private static NdArray blobs(long... shape) {
    return blobs(noise(shape), 0.8);
  }

  /** Where blurred noise lies so many standard deviations above its mean. */
  static NdArray blobs(NdArray noise, double deviations) {
    NdArray smooth = Filters.gaussian(noise, 4);
    return Masks.above(smooth, 0.5 + deviations * smooth.variance().sqrt().get().doubleValue());
  }
}
