package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import dev.kiln.parallel.Body;
import java.util.Arrays;
import java.util.Objects;

/**
 * Reads a stack at the places that a {@link Warp} gives. Places are doubles, since a float is off
 * by a thousandth of a pixel in a large picture. Weights and sums are floats.
 *
 * @param margin how many samples were added before the start of each axis that is resampled
 */
record Resampler(
    Cells cells,
    Line planes,
    Line rows,
    Line columns,
    Warp warp,
    Edge edge,
    Extent extent,
    int margin) {
  /** Whether a warp keeps to each plane, or reaches through the stack. */
  enum Extent {
    PLANE,
    STACK
  }

  /** A sample this far away changes a spline's coefficient by less than a float can show. */
  private static final int SPLINE_REACH = 13;

  /** How far SciPy lets a spline settle beyond an edge that repeats its last sample. */
  private static final int SPLINE_MARGIN = 12;

  /** Beyond this, a double cannot tell one sample from the next. */
  private static final double FURTHEST = 0x1p52;

  /** A new stack of a shape. */
  static NdArray resample(
      NdArray stack, Warp warp, Extent extent, Interpolation method, Edge edge, long[] shape) {
    Objects.requireNonNull(edge, "edge");
    Type<?> type =
        Objects.requireNonNull(method) == Interpolation.NEAREST ? stack.type() : Type.FLOAT;
    if (stack.size() == 0) {
      return stack.newZeros(type, shape);
    }
    boolean isCubic = method == Interpolation.CUBIC;
    int margin = isCubic && edge == Edge.NEAREST ? SPLINE_MARGIN : 0;
    // Under a constant edge, places outside are zero and places inside know nothing of that.
    Edge between = edge == Edge.CONSTANT ? isCubic ? Edge.MIRROR : Edge.NEAREST : edge;
    NdArray source = isCubic ? coefficients(stack, extent, between, margin) : stack;
    var in =
        new Resampler(
            source.cells(),
            Line.of(source.shape(0), between, extent == Extent.STACK ? 3 : 0),
            Line.of(source.shape(1), between, 3),
            Line.of(source.shape(2), between, 3),
            warp,
            edge,
            extent,
            margin);
    NdArray result = stack.newUninitialized(type, shape);
    boolean isWide = Ordering.isWide(type) || type.equals(Type.HALF);
    if (Stacks.isOnHost(result) && !isWide && source.size() <= Slots.MOST) {
      RowResampler.fill(result, in, source, method);
    } else {
      Stacks.forEachVoxel(result, in.kernel(method, type, result.writableCells()));
    }
    if (isCubic) {
      Stacks.release(source);
    }
    return result;
  }

  /**
   * The coefficients of the B-spline through the samples. The usual recursive filter is serial
   * along a line, but its response fades so fast that a short window does as well.
   */
  private static NdArray coefficients(NdArray stack, Extent extent, Edge edge, int margin) {
    if (margin > 0) {
      NdArray padded = padded(stack, extent, margin);
      NdArray result = coefficients(padded, extent, edge, 0);
      Stacks.release(padded);
      return result;
    }
    double[] weights = new double[2 * SPLINE_REACH + 1];
    Arrays.setAll(weights, i -> Math.pow(Math.sqrt(3) - 2, Math.abs(i - SPLINE_REACH)));
    double total = Arrays.stream(weights).sum();
    Arrays.setAll(weights, i -> weights[i] / total);
    return Separable.correlate(
        stack,
        edge,
        axis -> axis == 0 && extent == Extent.PLANE ? Weights.IDENTITY : Weights.of(weights));
  }

  private static NdArray padded(NdArray stack, Extent extent, int margin) {
    int deep = extent == Extent.STACK ? margin : 0;
    var shift =
        new Warp.Affine(
            new Warp.Linear(1, 0, 0, -deep),
            new Warp.Linear(0, 1, 0, -margin),
            new Warp.Linear(0, 0, 1, -margin));
    long[] shape = {
      stack.shape(0) + 2L * deep, stack.shape(1) + 2L * margin, stack.shape(2) + 2L * margin
    };
    return resample(stack, shift, extent, Interpolation.NEAREST, Edge.NEAREST, shape);
  }

  private Body.OfVoxel kernel(Interpolation method, Type<?> type, WritableCells out) {
    Ordering ordering = Ordering.of(type);
    boolean isWide = Ordering.isWide(type);
    return switch (method) {
      case NEAREST ->
          isWide
              ? (x, y, z) -> ordering.setWide(out, z, y, x, nearestWide(ordering, place(z, y, x)))
              : (x, y, z) -> ordering.set(out, z, y, x, nearest(ordering, place(z, y, x)));
      case LINEAR -> (x, y, z) -> out.setFloat(z, y, x, linear(place(z, y, x)));
      case CUBIC -> (x, y, z) -> out.setFloat(z, y, x, cubic(place(z, y, x)));
    };
  }

  /** A voxel of the result, by a method other than the nearest. */
  float interpolated(boolean isCubic, int z, int y, int x) {
    return isCubic ? cubic(place(z, y, x)) : linear(place(z, y, x));
  }

  /** The key of a voxel of the result, by the nearest sample. */
  int nearest(Ordering ordering, int z, int y, int x) {
    return nearest(ordering, place(z, y, x));
  }

  /** A place on one axis: the sample before it, and how far on it lies. */
  private record Spot(int index, float fraction, int nearest, boolean isInside) {}

  private record Place(Spot z, Spot y, Spot x) {
    boolean isInside() {
      return z.isInside && y.isInside && x.isInside;
    }
  }

  private Place place(int z, int y, int x) {
    return new Place(
        extent == Extent.PLANE ? new Spot(z, 0, z, true) : spot(planes, warp.plane(z, y, x)),
        spot(rows, warp.row(z, y, x)),
        spot(columns, warp.column(z, y, x)));
  }

  private Spot spot(Line line, double given) {
    double last = line.length() - 1;
    double at = given + margin;
    boolean isInside = edge == Edge.CONSTANT ? at >= 0 && at <= last : Math.abs(at) <= FURTHEST;
    if (edge == Edge.NEAREST) {
      at = at < 0 ? 0 : at > last ? last : at;
    } else if (edge != Edge.CONSTANT) {
      at = folded(line, at);
    }
    // Only under a repeating edge can a place that counts be negative, and then not below -1.
    int index = edge == Edge.REFLECT ? (int) (at + 1) - 1 : (int) at;
    double fraction = at - index;
    index = Math.min(Math.max(index, -1), line.length());
    return new Spot(index, (float) fraction, fraction >= 0.5 ? index + 1 : index, isInside);
  }

  /**
   * A place inside for one outside. Which way it is turned decides a tie between two nearest
   * samples, so like SciPy it leaves a place that is less than a sample past the end to the line.
   */
  private double folded(Line line, double given) {
    double start = edge == Edge.REFLECT ? -0.5 : 0;
    double end = line.length() - 1 - start;
    double at = given - line.period() * Math.floor((given - start) / line.period());
    boolean turns = edge != Edge.WRAP && at > end && (given < 0 || at >= line.length());
    return turns ? 2 * end - at : at;
  }

  private int nearest(Ordering ordering, Place at) {
    int key =
        ordering.key(
            cells, plane(at.z.nearest), rows.inside(at.y.nearest), columns.inside(at.x.nearest), 0);
    return at.isInside() ? key : 0;
  }

  private long nearestWide(Ordering ordering, Place at) {
    long key =
        ordering.wideKey(
            cells, plane(at.z.nearest), rows.inside(at.y.nearest), columns.inside(at.x.nearest), 0);
    return at.isInside() ? key : 0;
  }

  private int plane(int index) {
    return extent == Extent.PLANE ? index : planes.inside(index);
  }

  private float linear(Place at) {
    float value = linear(plane(at.z.index), at.y, at.x);
    if (extent == Extent.STACK) {
      value = mix(value, linear(plane(at.z.index + 1), at.y, at.x), at.z.fraction);
    }
    return at.isInside() ? value : 0;
  }

  private float linear(int z, Spot y, Spot x) {
    int left = columns.inside(x.index);
    int right = columns.inside(x.index + 1);
    int upper = rows.inside(y.index);
    int lower = rows.inside(y.index + 1);
    return mix(
        mix(cells.getFloat(z, upper, left), cells.getFloat(z, upper, right), x.fraction),
        mix(cells.getFloat(z, lower, left), cells.getFloat(z, lower, right), x.fraction),
        y.fraction);
  }

  /** On a sample or in a flat region, it is that value exactly, whatever lies next to it. */
  static float mix(float a, float b, float fraction) {
    float mixed = a * (1 - fraction) + b * fraction;
    return fraction == 0 || a == b ? a : mixed;
  }

  private float cubic(Place at) {
    float value = 0;
    if (extent == Extent.PLANE) {
      value = cubic(at.z.index, at.y, at.x);
    } else {
      for (int k = -1; k <= 2; k++) {
        value += spline(k, at.z.fraction) * cubic(plane(at.z.index + k), at.y, at.x);
      }
    }
    return at.isInside() ? value : 0;
  }

  private float cubic(int z, Spot y, Spot x) {
    float value = 0;
    for (int j = -1; j <= 2; j++) {
      int row = rows.inside(y.index + j);
      float along = 0;
      for (int i = -1; i <= 2; i++) {
        along += spline(i, x.fraction) * cells.getFloat(z, row, columns.inside(x.index + i));
      }
      value += spline(j, y.fraction) * along;
    }
    return value;
  }

  /** The weight of the coefficient that lies -1 to 2 steps from the one before a place. */
  static float spline(int step, float fraction) {
    float t = step == -1 || step == 1 ? 1 - fraction : fraction;
    return step == -1 || step == 2 ? t * t * t * (1f / 6) : t * t * (0.5f * t - 1) + 2f / 3;
  }
}
