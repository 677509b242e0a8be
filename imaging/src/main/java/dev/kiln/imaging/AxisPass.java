package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import dev.kiln.parallel.Body;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The kernels that slide a window along one axis of a picture.
 *
 * <p>A kernel's x always runs along a row, so that neighbouring indices read neighbouring memory. A
 * pass through the planes swaps z and y, which makes it a pass down the columns. It then shares
 * that kernel, and finishes with each row of all planes while those are in the cache. Along a long
 * row, only the ends pay for folding indices back inside.
 */
final class AxisPass {
  private enum Direction {
    DOWN,
    ACROSS,
    /** Across, where no window passes an end. */
    WITHIN
  }

  /**
   * One launch, for the columns from {@code start} on.
   *
   * @param offsets those of the window. Loading them makes a device give a thread several indices
   */
  @SuppressWarnings("ArrayRecordComponent") // Nobody compares them.
  private record Taps(
      Cells in,
      WritableCells out,
      Line line,
      Direction direction,
      Window window,
      int[] offsets,
      int start) {
    int offset(int tap) {
      return Math.min(Math.max(offsets[tap], window.first()), window.last());
    }

    int row(int y, int tap) {
      return direction == Direction.DOWN ? line.inside(y + offset(tap)) : y;
    }

    int column(int x, int tap) {
      return switch (direction) {
        case DOWN -> start + x;
        case ACROSS -> line.inside(start + x + offset(tap));
        case WITHIN -> start + x + offset(tap);
      };
    }

    boolean holds(int y, int x, int tap) {
      return direction == Direction.WITHIN
          || line.holds((direction == Direction.DOWN ? y : start + x) + offset(tap));
    }
  }

  /** The ends of a row are a multiple of this long, which keeps vectors whole and aligned. */
  private static final int LANES = 16;

  /** A smaller picture saves less than two more launches cost. */
  private static final long WORTH_ENDS = 1 << 16;

  private final NdArray picture;
  private final int axis;
  private final Line line;
  private final Window window;
  private final long[] shape;

  /** The result is {@code growth} longer than the picture along the axis. */
  AxisPass(NdArray picture, int axis, Edge edge, Window window, int growth) {
    this.picture = picture;
    this.axis = axis;
    this.window = window;
    line = Line.of(picture.shape(axis), edge, Math.max(-window.first(), window.last() + growth));
    shape = picture.shape();
    shape[axis] += growth;
  }

  /** The sums of the samples times their weights, as floats. */
  NdArray weighted(Weights weights) {
    float[] factors = weights.factors();
    float total = weights.total();
    return run(
        Type.FLOAT,
        at ->
            (x, y, z) -> {
              float base = Weights.base(at.in.getFloat(z, y, at.start + x));
              float sum = 0;
              for (int tap = 0; tap < factors.length; tap++) {
                float value = at.in.getFloat(z, at.row(y, tap), at.column(x, tap));
                sum += factors[tap] * ((at.holds(y, x, tap) ? value : 0) - base);
              }
              at.out.setFloat(z, y, at.start + x, base * total + sum);
            });
  }

  /**
   * The sums of windows of integers, divided and stored in a type. They are taken in doubles unless
   * they are known to fit in ints.
   */
  NdArray summed(boolean fitInInts, double divisor, Type<?> type) {
    if (!fitInInts) {
      return run(
          type,
          at ->
              (x, y, z) -> {
                double sum = 0;
                for (int tap = 0; tap < at.offsets.length; tap++) {
                  double value = at.in.getDouble(z, at.row(y, tap), at.column(x, tap));
                  sum += at.holds(y, x, tap) ? value : 0;
                }
                at.out.setDouble(z, y, at.start + x, sum / divisor);
              });
    }
    return run(
        type,
        at ->
            type.equals(Type.INT)
                ? (x, y, z) -> at.out.setInt(z, y, at.start + x, sum(at, x, y, z))
                : (x, y, z) -> at.out.setDouble(z, y, at.start + x, sum(at, x, y, z) / divisor));
  }

  private static int sum(Taps at, int x, int y, int z) {
    int sum = 0;
    for (int tap = 0; tap < at.offsets.length; tap++) {
      int value = at.in.getInt(z, at.row(y, tap), at.column(x, tap));
      sum += at.holds(y, x, tap) ? value : 0;
    }
    return sum;
  }

  /** The greatest sample of each window, or the least. */
  NdArray extremes(boolean greatest) {
    Type<?> type = picture.type();
    Ordering ordering = Ordering.of(type);
    int flip = greatest ? 0 : -1;
    if (Ordering.isWide(type)) {
      return run(
          type,
          at ->
              (x, y, z) -> {
                long found = Long.MIN_VALUE;
                for (int tap = 0; tap < at.offsets.length; tap++) {
                  long key = ordering.wideKey(at.in, z, at.row(y, tap), at.column(x, tap), flip);
                  found = Math.max(found, at.holds(y, x, tap) ? key : flip);
                }
                ordering.setWide(at.out, z, y, at.start + x, found ^ flip);
              });
    }
    if (ordering == Ordering.FLOATS && Stacks.isOnGpu(picture)) {
      // A GPU compares floats, NaN and all, in one instruction.
      float sign = greatest ? 1 : -1;
      return run(
          type,
          at ->
              (x, y, z) -> {
                float found = Float.NEGATIVE_INFINITY;
                for (int tap = 0; tap < at.offsets.length; tap++) {
                  float value = at.in.getFloat(z, at.row(y, tap), at.column(x, tap));
                  found = Math.max(found, sign * (at.holds(y, x, tap) ? value : 0));
                }
                at.out.setFloat(z, y, at.start + x, sign * found);
              });
    }
    return run(
        type,
        at ->
            (x, y, z) -> {
              int found = Integer.MIN_VALUE;
              for (int tap = 0; tap < at.offsets.length; tap++) {
                int key = ordering.key(at.in, z, at.row(y, tap), at.column(x, tap), flip);
                found = Math.max(found, at.holds(y, x, tap) ? key : flip);
              }
              ordering.set(at.out, z, y, at.start + x, found ^ flip);
            });
  }

  private NdArray run(Type<?> type, Function<Taps, Body.OfVoxel> kernel) {
    NdArray result = picture.newUninitialized(type, shape);
    NdArray out = oriented(result);
    int width = (int) out.shape(2);
    int left = Math.ceilDiv(-window.first(), LANES) * LANES;
    int middle = Math.min(width - left, line.length() - window.last() - left) / LANES * LANES;
    if (axis < shape.length - 1) {
      launch(kernel, out, Direction.DOWN, 0, width);
    } else if (middle < width / 2 || result.size() < WORTH_ENDS) {
      launch(kernel, out, Direction.ACROSS, 0, width);
    } else {
      int right = Math.ceilDiv(width - left - middle, LANES) * LANES;
      launch(kernel, out, Direction.WITHIN, left, middle);
      launch(kernel, out, Direction.ACROSS, 0, left);
      launch(kernel, out, Direction.ACROSS, width - right, right);
    }
    return result;
  }

  private void launch(
      Function<Taps, Body.OfVoxel> kernel, NdArray out, Direction direction, int start, int count) {
    int[] offsets = IntStream.range(0, window.taps()).map(window::offset).toArray();
    Cells in = oriented(picture).cells();
    var taps = new Taps(in, out.writableCells(), line, direction, window, offsets, start);
    Stacks.forEachVoxel(out.slice(2, start, start + count), kernel.apply(taps));
  }

  private NdArray oriented(NdArray array) {
    return array.rank() == 3 && axis == 0 ? array.moveAxis(0, 1) : Stacks.of(array);
  }
}
