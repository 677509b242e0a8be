package dev.kiln.imaging;

import dev.kiln.Scalar;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import dev.kiln.parallel.Body;

/**
 * The median of a box around each voxel.
 *
 * <p>A small window goes through a sorting {@link Network}. In a large one, the median's key is
 * found one bit at a time, as the greatest that has no more than half the window below it. Either
 * way all voxels take the same steps, which is what vector lanes and GPUs need.
 */
final class Median {
  /** The most keys for which a kernel writes out a network. */
  private static final int MOST_SORTED = 32;

  /** The most keys that an index holds in an array of its own. */
  private static final int MOST_HELD = 1024;

  /** The most keys for which the host lists a network's pairs. */
  private static final int MOST_LISTED = 1 << 13;

  /** The host sorts this many windows at once, so that their keys stay in the nearest cache. */
  private static final int STRETCH = 512;

  private Median() {}

  /** The window has a depth, a height and a width. */
  static NdArray of(NdArray picture, Edge edge, int depth, int height, int width) {
    var box = new Box(depth, height, width, depth * height * width);
    if (Stacks.isOnHost(picture) && !Ordering.isWide(picture.type()) && box.count <= MOST_LISTED) {
      return Stacks.as(picture.type(), byRows(HostRows.plain(picture), edge, box));
    }
    NdArray result = picture.newUninitialized(picture.type(), picture.shape());
    var in = Continued.of(Stacks.of(picture), edge, depth / 2, height / 2, width / 2);
    WritableCells out = Stacks.of(result).writableCells();
    Ordering ordering = Ordering.of(picture.type());
    Scalar scalar = picture.type().scalar();
    int bits = Byte.SIZE * (scalar == Scalar.HALF ? Float.BYTES : picture.type().byteSize());
    boolean isUnsigned = scalar == Scalar.UCHAR || scalar == Scalar.USHORT || scalar == Scalar.UINT;
    Body.OfVoxel body;
    if (Ordering.isWide(picture.type()) || box.count > MOST_HELD) {
      int wide = ordering == Ordering.FLOATS ? Long.SIZE : bits;
      body = rereading(in, out, ordering, box, wide, isUnsigned ? 0 : -1L << (wide - 1));
    } else if (depth == 1 && height == 3 && width == 3) {
      body = ofNine(in, out, ordering);
    } else if (box.count <= MOST_SORTED) {
      body = sorting(in, out, ordering, box);
    } else {
      body = holding(in, out, ordering, box, bits, isUnsigned ? 0 : -1 << (bits - 1));
    }
    Stacks.forEachVoxel(Stacks.of(result), body);
    return result;
  }

  private record Box(int depth, int height, int width, int count) {
    /** A translation is made for the length of an array, and so can write out these loops. */
    int[] keys(Continued in, Ordering ordering, int z, int y, int x) {
      int[] keys = new int[count];
      int rows = new int[height].length;
      int columns = new int[width].length;
      int planes = keys.length / (rows * columns);
      for (int k = 0; k < planes; k++) {
        for (int j = 0; j < rows; j++) {
          for (int i = 0; i < columns; i++) {
            keys[(k * rows + j) * columns + i] =
                in.key(ordering, z + k - planes / 2, y + j - rows / 2, x + i - columns / 2);
          }
        }
      }
      return keys;
    }
  }

  private static NdArray byRows(NdArray picture, Edge edge, Box box) {
    NdArray result = picture.newUninitialized(picture.type(), picture.shape());
    Window deep = Window.centered(box.depth);
    Window high = Window.centered(box.height);
    var bands = new Bands(picture, edge, deep, high, Window.centered(box.width));
    int width = (int) picture.shape(-1);
    int stretch = Math.ceilDiv(width, Math.max(1, Math.ceilDiv(width, STRETCH)));
    boolean mayHaveNan = picture.type().scalar().isFloating();
    int[] pairs =
        Network.pairsFor(box.count, box.count / 2, mayHaveNan ? box.count - 1 : box.count / 2);
    bands.forEach(() -> {
      Rows<int[]> in = bands.keys(0);
      var out = new HostRows(result);
      int[][] keys = new int[box.count][stretch];
      int[] medians = new int[width];
      return (z, y) -> {
        for (int from = 0; from < width; from += stretch) {
          int x = Math.min(from, width - stretch);
          for (int line = 0; line < box.depth * box.height; line++) {
            int[] row =
                in.at(z + deep.offset(line / box.height), y + high.offset(line % box.height));
            for (int i = 0; i < box.width; i++) {
              System.arraycopy(row, x + i, keys[line * box.width + i], 0, stretch);
            }
          }
          for (int i = 0; i < pairs.length; i += 2) {
            RowLoops.order(keys[pairs[i]], keys[pairs[i + 1]]);
          }
          System.arraycopy(keys[box.count / 2], 0, medians, x, stretch);
          for (int i = 0; mayHaveNan && i < stretch; i++) {
            medians[x + i] = unlessNan(Ordering.FLOATS, medians[x + i], keys[box.count - 1][i]);
          }
        }
        out.write(z, y, medians, 0);
      };
    });
    return result;
  }

  private static Body.OfVoxel sorting(Continued in, WritableCells out, Ordering ordering, Box box) {
    return (x, y, z) -> {
      int[] keys = box.keys(in, ordering, z, y, x);
      Network.sort(
          keys.length,
          (low, high) -> {
            int a = keys[low];
            int b = keys[high];
            keys[low] = Math.min(a, b);
            keys[high] = Math.max(a, b);
          });
      int median = keys[keys.length / 2];
      ordering.set(out, z, y, x, unlessNan(ordering, median, keys[keys.length - 1]));
    };
  }

  private static Body.OfVoxel holding(
      Continued in, WritableCells out, Ordering ordering, Box box, int bits, int lowest) {
    return (x, y, z) -> {
      int[] keys = box.keys(in, ordering, z, y, x);
      int greatest = lowest;
      for (int key : keys) {
        greatest = Math.max(greatest, key);
      }
      int median = lowest;
      for (int bit = bits - 1; bit >= 0; bit--) {
        int trial = median + (1 << bit);
        int below = 0;
        for (int key : keys) {
          below += key < trial ? 1 : 0;
        }
        median = below <= box.count / 2 ? trial : median;
      }
      ordering.set(out, z, y, x, unlessNan(ordering, median, greatest));
    };
  }

  /** For any type and window, at the price of reading the window again for each bit. */
  private static Body.OfVoxel rereading(
      Continued in, WritableCells out, Ordering ordering, Box box, int bits, long lowest) {
    return (x, y, z) -> {
      long median = lowest;
      long greatest = lowest;
      for (int bit = bits - 1; bit >= 0; bit--) {
        long trial = median + (1L << bit);
        int below = 0;
        for (int k = -(box.depth / 2); k <= (box.depth - 1) / 2; k++) {
          for (int j = -(box.height / 2); j <= (box.height - 1) / 2; j++) {
            for (int i = -(box.width / 2); i <= (box.width - 1) / 2; i++) {
              long key = in.wideKey(ordering, z + k, y + j, x + i);
              below += key < trial ? 1 : 0;
              greatest = Math.max(greatest, key);
            }
          }
        }
        median = below <= box.count / 2 ? trial : median;
      }
      boolean isNan = ordering == Ordering.FLOATS && greatest == Long.MAX_VALUE;
      ordering.setWide(out, z, y, x, isNan ? greatest : median);
    };
  }

  /** The commonest window has a short cut, from the least, middle and greatest of each row. */
  private static Body.OfVoxel ofNine(Continued in, WritableCells out, Ordering ordering) {
    return (x, y, z) -> {
      Sorted above = Sorted.around(in, ordering, z, y - 1, x);
      Sorted level = Sorted.around(in, ordering, z, y, x);
      Sorted below = Sorted.around(in, ordering, z, y + 1, x);
      Sorted highs = Sorted.of(above.high, level.high, below.high);
      int low = Sorted.of(above.low, level.low, below.low).high;
      int middle = Sorted.of(above.middle, level.middle, below.middle).middle;
      int median = Sorted.of(low, middle, highs.low).middle;
      ordering.set(out, z, y, x, unlessNan(ordering, median, highs.high));
    };
  }

  private static int unlessNan(Ordering ordering, int median, int greatest) {
    return ordering == Ordering.FLOATS && greatest == Integer.MAX_VALUE ? greatest : median;
  }

  private record Sorted(int low, int middle, int high) {
    static Sorted of(int a, int b, int c) {
      int low = Math.min(a, b);
      int high = Math.max(a, b);
      return new Sorted(Math.min(low, c), Math.max(low, Math.min(high, c)), Math.max(high, c));
    }

    static Sorted around(Continued in, Ordering ordering, int z, int y, int x) {
      return of(
          in.key(ordering, z, y, x - 1), in.key(ordering, z, y, x), in.key(ordering, z, y, x + 1));
    }
  }
}
