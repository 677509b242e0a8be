package dev.kiln.imaging;

import static dev.kiln.imaging.BitMask.lowest;
import static dev.kiln.imaging.BitMask.withoutLowestRun;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Ops;
import dev.kiln.ops.Transform;

/**
 * Finds connected objects from their runs, the unbroken stretches of pixels in a row.
 *
 * <p>Runs are numbered from 1 in the order first met. A running count for each word of the mask,
 * and a count of bits within it, give the run of any pixel. Runs that touch are joined in a {@link
 * UnionFind}. So only the packing of the mask and the painting of the labels visit each pixel.
 */
final class Runs {
  private static final Transform<int[]> RUNNING_SUM = Ops.of(Type.INT).scan();

  private final BitMask mask;
  private final Voxels voxels;
  private final NdArray counted;

  /** For each word, the number of the last run that starts in it or before. */
  private final Slots lastRuns;

  private final int count;

  private Runs(BitMask mask) {
    this.mask = mask;
    voxels = mask.voxels;
    counted = mask.array.newUninitialized(Type.INT, mask.length);
    var counts = new Slots(counted);
    lastRuns = counts;
    counted
        .parallel()
        .forEach(mask.length, at -> counts.set(at, Integer.bitCount(starts(mask, at))));
    if (voxels.size() >= Slots.MOST
        && counted.parallel().sumLongs(mask.length, counts::get) >= Slots.MOST) {
      throw new IllegalArgumentException(
          "a mask's rows may have at most " + (Slots.MOST - 1) + " runs of pixels");
    }
    counted.placed(RUNNING_SUM).into(counted.data(), counted.data());
    count = counted.get(mask.length - 1).intValue();
  }

  /** The labels of a mask, which is freed. */
  static NdArray label(BitMask mask, boolean corners) {
    if (mask.length == 0) {
      return mask.array.newZeros(Type.INT, mask.voxels.shape());
    }
    var runs = new Runs(mask);
    NdArray numbers = runs.connect(corners).numbersFrom(UnionFind.BACKGROUND);
    NdArray labels = runs.paint(new Slots(numbers));
    Stacks.release(numbers, runs.counted, mask.array);
    return labels;
  }

  /** All but the background that reaches the border. The mask is freed. */
  static NdArray fillHoles(BitMask mask) {
    if (mask.length == 0) {
      return mask.unpack();
    }
    BitMask gaps = mask.derive((column, y, z) -> ~mask.get(mask.index(column, y, z)));
    var runs = new Runs(gaps);
    UnionFind forest = runs.connect(false);
    runs.joinBorderToBackground(forest);
    BitMask filled =
        gaps.derive((column, y, z) -> ~runs.inBackground(forest, gaps.index(column, y, z)));
    Stacks.release(forest.array, runs.counted, gaps.array, mask.array);
    return filled.unpack();
  }

  private static int starts(BitMask mask, int at) {
    return mask.get(at) & ~mask.before(at);
  }

  /** The last run that starts at a bit of a word or before. */
  private int runAt(int at, int starts, int bit) {
    return lastRuns.get(at) - Integer.bitCount(starts >>> bit >>> 1);
  }

  /**
   * Joins each row to the earlier ones that it touches. Two runs meet once, where the later of them
   * starts. They meet at a corner if they do when both are one pixel longer.
   */
  private UnionFind connect(boolean corners) {
    var forest = new UnionFind(counted, count);
    int longer = corners ? -1 : 0;
    int rows = voxels.depth() == 1 ? 1 : corners ? 4 : 2;
    counted
        .parallel()
        .forEach(
            mask.columns,
            voxels.height(),
            voxels.depth(),
            (column, y, z) -> {
              int at = mask.index(column, y, z);
              int reach = mask.get(at) | (mask.before(at) & longer);
              int starts = starts(mask, at);
              for (int row = 0; row < rows && reach != 0; row++) {
                int otherY = row == 1 ? y : row == 3 ? y + 1 : y - 1;
                int otherZ = row == 0 ? z : z - 1;
                if (voxels.hasRow(otherZ, otherY)) {
                  int other = mask.index(column, otherY, otherZ);
                  int otherReach = mask.get(other) | (mask.before(other) & longer);
                  int otherStarts = starts(mask, other);
                  for (int meets = (starts & otherReach) | (otherStarts & reach);
                      meets != 0;
                      meets &= meets - 1) {
                    int bit = lowest(meets);
                    forest.join(runAt(at, starts, bit), runAt(other, otherStarts, bit));
                  }
                }
              }
            });
    return forest;
  }

  private void joinBorderToBackground(UnionFind forest) {
    int last = voxels.width() - 1;
    counted
        .parallel()
        .forEach(
            mask.columns,
            voxels.height(),
            voxels.depth(),
            (column, y, z) -> {
              int at = mask.index(column, y, z);
              int starts = starts(mask, at);
              int ends = (column == 0 ? 1 : 0) | (column == last >> 5 ? 1 << last : 0);
              for (int outer = voxels.isOuterRow(z, y) ? starts : mask.get(at) & ends;
                  outer != 0;
                  outer &= outer - 1) {
                forest.join(runAt(at, starts, lowest(outer)), UnionFind.BACKGROUND);
              }
            });
  }

  /** The pixels of a word whose runs are joined to the background. */
  private int inBackground(UnionFind forest, int at) {
    int starts = starts(mask, at);
    int found = 0;
    for (int left = mask.get(at); left != 0; ) {
      int rest = withoutLowestRun(left);
      found |=
          forest.root(runAt(at, starts, lowest(left))) == UnionFind.BACKGROUND ? left ^ rest : 0;
      left = rest;
    }
    return found;
  }

  private NdArray paint(Slots numbers) {
    return mask.paint(
        Type.INT,
        (out, first, at, _, from, to) -> {
          int label = numbers.get(runAt(at, starts(mask, at), from));
          for (int bit = from; bit < to; bit++) {
            out.set(first + bit, label);
          }
        });
  }
}
