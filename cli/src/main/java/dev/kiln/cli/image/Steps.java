package dev.kiln.cli.image;

import static dev.kiln.cli.image.Scene.Content.GREY;
import static dev.kiln.cli.image.Scene.Content.LABELS;
import static dev.kiln.cli.image.Scene.Content.MASK;

import dev.kiln.array.NdArray;
import dev.kiln.cli.image.Scene.Content;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.options.Options;
import dev.kiln.imaging.Connectivity;
import dev.kiln.imaging.Edge;
import dev.kiln.imaging.Filters;
import dev.kiln.imaging.Interpolation;
import dev.kiln.imaging.Labels;
import dev.kiln.imaging.Masks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The chain of a job's steps. Making it checks all that can be known without a picture. */
final class Steps {
  private record Step(StepValue value, UnaryOperator<Scene> action) {}

  private static final long WORTH_COLLECTING = 1 << 24;

  private final List<Step> chain = new ArrayList<>();
  private final InputFiles inputs;
  private final ImageSettings settings;
  private final OutputNames names;

  /** What the steps so far will give. */
  private Content content = GREY;

  private boolean flattened;

  Steps(InputFiles inputs, ImageSettings settings) {
    this.inputs = inputs;
    this.settings = settings;
    names = new OutputNames(inputs);
    for (Options.Use use : settings.steps) {
      StepKind kind = StepKind.named(use.name());
      var value = new StepValue(use.name(), use.value());
      if (!kind.isFlag() || use.value().equals("true")) {
        chain.add(new Step(value, action(kind, value)));
      }
    }
  }

  /**
   * Takes a scene through every step.
   *
   * @throws IllegalArgumentException if one does not suit it, with that step's name
   */
  Scene apply(Scene scene) {
    for (Step step : chain) {
      reuseMemory(scene.picture());
      try {
        scene = step.action.apply(scene);
      } catch (IllegalArgumentException unfit) {
        throw new IllegalArgumentException(step.value + ": " + unfit.getMessage(), unfit);
      }
    }
    return scene;
  }

  /** The JVM would rather grow than collect, though touching new memory takes far longer. */
  private static void reuseMemory(NdArray picture) {
    if (picture.context().isEmpty() && picture.size() >= WORTH_COLLECTING) {
      System.gc();
    }
  }

  private UnaryOperator<Scene> action(StepKind kind, StepValue value) {
    Edge edge = settings.edgeOr(Edge.REFLECT);
    Connectivity neighbours = settings.neighbours;
    return switch (kind) {
      case GAUSSIAN -> step(GREY, value.sigmas(), (p, sigma) -> Filters.gaussian(p, edge, sigma));
      case MEDIAN -> step(content, value.sizes(), (p, size) -> Filters.median(p, edge, size));
      case MIN -> step(content, value.sizes(), (p, size) -> Filters.min(p, edge, size));
      case MAX -> step(content, value.sizes(), (p, size) -> Filters.max(p, edge, size));
      case MEAN -> step(GREY, value.sizes(), (p, size) -> Filters.mean(p, edge, size));
      case TOP_HAT -> step(GREY, value.sizes(), (p, size) -> Filters.topHat(p, edge, size));
      case GRADIENT ->
          step(GREY, value.factors(), (p, sigma) -> Filters.gradientMagnitude(p, edge, sigma));
      case LAPLACIAN -> step(GREY, blur(value), (p, sigma) -> Filters.laplacian(p, edge, sigma));
      case CONVOLVE -> step(GREY, array(value), (p, weights) -> Filters.convolve(p, edge, weights));
      case THRESHOLD ->
          value.text().equalsIgnoreCase("otsu")
              ? step(MASK, Masks::otsu)
              : step(MASK, value.number("a number or otsu"), Masks::above);
      case ERODE -> step(MASK, value.count(), (p, n) -> Masks.erode(p, n, neighbours));
      case DILATE -> step(MASK, value.count(), (p, n) -> Masks.dilate(p, n, neighbours));
      case OPEN -> step(MASK, value.count(), (p, n) -> Masks.open(p, n, neighbours));
      case CLOSE -> step(MASK, value.count(), (p, n) -> Masks.close(p, n, neighbours));
      case FILL_HOLES -> step(MASK, Masks::fillHoles);
      case DISTANCE -> {
        content = GREY;
        yield scene -> scene.with(Masks.distance(scene.picture(), scene.spacing()), GREY);
      }
      case LABEL -> step(LABELS, neighbours, Labels::of);
      case SPLIT -> split(value.numbers(1, n -> n >= 0, "a number of at least 0")[0]);
      case KEEP_SIZES -> {
        long[] sizes = value.ranges(1, "MIN:MAX, as in 20:500 or 20:")[0];
        yield step(labels(value), p -> Labels.keepSizes(p, sizes[0], sizes[1]));
      }
      case DROP_BORDER -> step(labels(value), Labels::dropAtBorder);
      case CROP -> Moves.crop(value, content);
      case PROJECT -> {
        flattened = true;
        content = value.text().equals("mean") ? GREY : content;
        yield Moves.project(value, content);
      }
      case ZOOM -> resampling().zoom(value.factors());
      case ROTATE -> resampling().rotate(value.number("a number"));
      case TRANSFORM -> resampling().transform(value);
      case DISPLACE -> resampling().displace(array(value));
      case TABLE -> {
        var _ = labels(value);
        var file = names.single(value.option(), value.text());
        yield new LabelTable(file, inputs, settings.calibrated, flattened)::add;
      }
      case SAVE -> pictures(value, SavedPictures.FORMATS)::save;
      case PREVIEW -> pictures(value, SavedPictures.PREVIEW_FORMATS)::preview;
    };
  }

  private UnaryOperator<Scene> step(Content result, UnaryOperator<NdArray> work) {
    content = result;
    return scene -> scene.with(work.apply(scene.picture()), result);
  }

  private <T> UnaryOperator<Scene> step(
      Content result, T argument, BiFunction<NdArray, T, NdArray> work) {
    return step(result, picture -> work.apply(picture, argument));
  }

  private UnaryOperator<Scene> split(double pixels) {
    content = LABELS;
    return scene ->
        scene.with(
            Labels.split(scene.picture(), pixels * scene.voxel().x(), scene.spacing()), LABELS);
  }

  private Moves resampling() {
    content = settings.interpolation == Interpolation.NEAREST ? content : GREY;
    return new Moves(settings.interpolation, settings.edgeOr(Edge.CONSTANT), content);
  }

  /** Refuses a step that needs labels where there are none. */
  private Content labels(StepValue value) {
    if (content != LABELS) {
      throw CommandFailure.badInput(
          value.option() + " needs labels; put --label or --split straight before it");
    }
    return content;
  }

  private static double[] blur(StepValue value) {
    double[] sigmas = value.sigmas();
    return sigmas.length == 1 && sigmas[0] == 0 ? new double[0] : sigmas;
  }

  private NdArray array(StepValue value) {
    try {
      return NdArray.load(names.alsoRead(value.option(), value.text()));
    } catch (IOException e) {
      throw CommandFailure.badInput(value.toString(), e);
    }
  }

  private SavedPictures pictures(StepValue value, List<String> formats) {
    return new SavedPictures(names.forEachInput(value.option(), value.text(), formats));
  }
}
