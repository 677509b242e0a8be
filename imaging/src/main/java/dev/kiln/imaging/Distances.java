package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import java.util.Arrays;

/**
 * The exact Euclidean distance transform, one axis after another.
 *
 * <p>Along rows, the bits of the mask give the nearest background. Along each further axis, a pixel
 * takes the least of what another in its line has, plus the square of the way there. That other
 * pixel, its source, never moves back as the pixel moves on. So the middle of each line is solved
 * first, then the quarters and so on, and each looks only between the sources of its two solved
 * neighbours. A line of n takes at most n log n steps, and unlike the usual stack of parabolas,
 * this gives a GPU an index for each pixel.
 */
final class Distances {
  private static final float NONE = Float.POSITIVE_INFINITY;

  /** Squares of sizes that differ by more would leave the range of floats. */
  private static final double MOST_ANISOTROPY = 1e9;

  private Distances() {}

  /** The distance of each pixel of a mask from the background. */
  static NdArray of(NdArray mask, double... spacing) {
    Voxels voxels = Voxels.of(mask);
    double[] sizes = voxels.spacing(spacing);
    double unit = Math.min(sizes[0], Math.min(sizes[1], sizes[2]));
    if (Arrays.stream(sizes).anyMatch(size -> size > unit * MOST_ANISOTROPY)) {
      throw new IllegalArgumentException(
          "the sizes in the spacing " + Arrays.toString(spacing) + " differ too much");
    }
    BitMask bits = BitMask.of(mask, Float.BYTES);
    if (voxels.size() == 0) {
      return bits.array.newZeros(Type.FLOAT, voxels.shape());
    }
    NdArray squares = alongRows(bits, (float) (sizes[2] / unit));
    NdArray spare = squares.newZeros(Type.FLOAT, voxels.shape());
    for (int axis = 1; axis >= 3 - voxels.rank(); axis--) {
      NdArray from = squares;
      squares = spare;
      spare = from;
      float last = axis == 3 - voxels.rank() ? (float) unit : 0;
      across(
          bits, axis == 0, new Slots(from), new Slots(squares), (float) (sizes[axis] / unit), last);
    }
    Stacks.release(spare, bits.array);
    if (squares.get(new long[voxels.rank()]).floatValue() == NONE) {
      fromOutside(voxels, Stacks.of(squares), sizes, unit);
    }
    return squares;
  }

  private static NdArray alongRows(BitMask mask, float size) {
    Voxels voxels = mask.voxels;
    int width = voxels.width();
    NdArray nearest = mask.array.newUninitialized(Type.INT, 2L * mask.length);
    var gaps = new Slots(nearest);
    // For each word, the last background before it and the first after it, or -1.
    nearest
        .parallel()
        .forEach(
            voxels.height(),
            voxels.depth(),
            (y, z) -> {
              int before = -1;
              int after = -1;
              for (int column = 0; column < mask.columns; column++) {
                int at = mask.index(column, y, z);
                gaps.set(2L * at, before);
                int zeros = ~mask.get(at) & mask.pixelsOf(column);
                before = zeros == 0 ? before : column * Integer.SIZE + highest(zeros);
                int mirrored = mask.columns - 1 - column;
                at = mask.index(mirrored, y, z);
                gaps.set(2L * at + 1, after);
                zeros = ~mask.get(at) & mask.pixelsOf(mirrored);
                after = zeros == 0 ? after : mirrored * Integer.SIZE + BitMask.lowest(zeros);
              }
            });
    NdArray squares =
        mask.paint(
            Type.FLOAT,
            (out, first, at, column, from, to) -> {
              int start = column * Integer.SIZE;
              int zeros = ~mask.get(at) & mask.pixelsOf(column);
              int earlier = zeros & ~(-1 << from);
              int later = zeros & (-1 << from);
              int before = earlier == 0 ? gaps.get(2L * at) : start + highest(earlier);
              int after = later == 0 ? gaps.get(2L * at + 1) : start + BitMask.lowest(later);
              for (int bit = from; bit < to; bit++) {
                int steps =
                    Math.min(
                        before < 0 ? width : start + bit - before,
                        after < 0 ? width : after - start - bit);
                out.setFloat(first + bit, steps == width ? NONE : square(steps * size));
              }
            });
    Stacks.release(nearest);
    return squares;
  }

  /**
   * Goes along y, or in depth. It skips the background, which stays 0 and is its own source.
   *
   * @param unit for the last axis, which gives distances and not squares; else 0
   */
  private static void across(
      BitMask mask, boolean inDepth, Slots in, Slots out, float size, float unit) {
    Voxels voxels = mask.voxels;
    int width = voxels.width();
    int length = inDepth ? voxels.depth() : voxels.height();
    int sheets = inDepth ? voxels.height() : voxels.depth();
    long plane = (long) width * voxels.height();
    long pitch = inDepth ? plane : width;
    // Places count from 1. The odd ones are solved last, so nothing needs their sources.
    long evens = length / 2 + 1L;
    NdArray found = mask.array.newUninitialized(Type.INT, sheets * evens * width);
    var sources = new Slots(found);
    float perPixel = 1 / size;
    int span = Stacks.isOnGpu(found) ? 1 : Integer.SIZE;
    for (int stride = Integer.highestOneBit(length); stride > 0; stride /= 2) {
      int step = stride;
      found
          .parallel()
          .forEach(
              Math.ceilDiv(width, span),
              (length / step + 1) / 2,
              sheets,
              (part, turn, sheet) -> {
                int place = (2 * turn + 1) * step;
                int own = place - 1;
                int column = (part * span) >> 5;
                int bits =
                    mask.get(
                        inDepth ? mask.index(column, sheet, own) : mask.index(column, own, sheet));
                for (bits &= BitMask.bitsOfPart(part, span); bits != 0; bits &= bits - 1) {
                  int x = column * Integer.SIZE + BitMask.lowest(bits);
                  long line = sheet * (inDepth ? width : plane) + x;
                  long noted = sheet * evens * width + x;
                  int low = own - step;
                  if (low >= 0 && in.getFloat(line + low * pitch) != 0) {
                    low = sources.get(noted + (long) ((place - step) >> 1) * width);
                  }
                  int high = own + step;
                  if (high < length && in.getFloat(line + high * pitch) != 0) {
                    high = sources.get(noted + (long) ((place + step) >> 1) * width);
                  }
                  float least = in.getFloat(line + own * pitch);
                  int source = own;
                  int reach = Math.min(length, (int) ((float) Math.sqrt(least) * perPixel)) + 1;
                  // Rounding may swap the sources of two pixels that are all but tied.
                  int first = Math.max(Math.min(low, high), Math.max(own - reach, 0));
                  int last = Math.min(Math.max(low, high), Math.min(own + reach, length - 1));
                  for (int other = first; other <= last; other++) {
                    float sum = in.getFloat(line + other * pitch) + square((other - own) * size);
                    source = sum < least ? other : source;
                    least = sum < least ? sum : least;
                  }
                  out.setFloat(
                      line + own * pitch, unit == 0 ? least : (float) Math.sqrt(least) * unit);
                  if (step > 1) {
                    sources.set(noted + (long) (place >> 1) * width, source);
                  }
                }
              });
    }
    Stacks.release(found);
  }

  /** What SciPy gives for a mask with no background. */
  private static void fromOutside(Voxels voxels, NdArray result, double[] sizes, double unit) {
    WritableCells out = result.writableCells();
    int planeBefore = voxels.rank() - 2;
    float deep = (float) (sizes[0] / unit);
    float high = (float) (sizes[1] / unit);
    float wide = (float) (sizes[2] / unit);
    float scale = (float) unit;
    result
        .parallel()
        .forEach(
            voxels.width(),
            voxels.height(),
            voxels.depth(),
            (x, y, z) -> {
              float sum =
                  square((z + planeBefore) * deep)
                      + square((y + 1 - planeBefore) * high)
                      + square(x * wide);
              out.setFloat(z, y, x, (float) Math.sqrt(sum) * scale);
            });
  }

  private static int highest(int bits) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(bits);
  }

  private static float square(float value) {
    return value * value;
  }
}
