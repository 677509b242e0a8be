package dev.kiln.array.order;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.memory.Shapes;

/**
 * Finds the greatest k along an axis with one pass over it. Cut into blocks, a line has its
 * greatest k in the k blocks with the greatest maxima. So only the maxima and those blocks are
 * sorted, however the line is ordered and however many of its elements are equal.
 */
public final class Greatest {
  /** With shorter blocks, sorting the whole line is as quick. */
  private static final long SHORTEST_BLOCK = 4;

  private Greatest() {}

  /** Their positions, from the greatest down. Of equals, the earlier comes first. */
  public static NdArray positions(NdArray array, long k, int axis) {
    long length = array.shape(axis);
    if (k < 0 || k > length) {
      throw new IllegalArgumentException(
          "axis %d of the shape %s has no greatest %d"
              .formatted(axis, Shapes.text(array.shape()), k));
    }
    NdArray lines = array.moveAxis(axis, -1);
    if (k == 0 || lines.size() == 0) {
      return array.newZeros(Type.LONG, withLast(lines, k)).moveAxis(-1, axis);
    }
    // This length makes the two sorts about equally long, and keeps the blocks aligned.
    long block = Long.highestOneBit((long) Math.sqrt(2.0 * length / k));
    if (block < SHORTEST_BLOCK) {
      return bySorting(lines, k).moveAxis(-1, axis).copy();
    }
    NdArray candidates = candidates(lines, k, block);
    NdArray best = bySorting(lines.takeAlong(candidates, -1), k);
    return candidates.takeAlong(best, -1).moveAxis(-1, axis);
  }

  /** In ascending order, the positions in the best blocks and those past the last whole block. */
  private static NdArray candidates(NdArray lines, long k, long block) {
    long blocks = lines.shape(-1) / block;
    long[] cut = Shapes.inserted(withLast(lines, blocks), lines.rank(), block);
    NdArray maxima = lines.slice(-1, 0, blocks * block).reshape(cut).max(-1);
    NdArray starts = bySorting(maxima, k).sort(-1).times(block).newAxis(-1);
    NdArray rest = NdArray.range(lines.shape(-1) % block).plus(blocks * block);
    return NdArray.concatenate(
        -1,
        starts.plus(NdArray.range(block)).reshape(withLast(lines, k * block)),
        rest.broadcastTo(withLast(lines, rest.size())));
  }

  /** A stable sort of the reversed line, read from its end, has equals in their first order. */
  private static NdArray bySorting(NdArray lines, long k) {
    NdArray fromEnd = lines.flip(-1).argSort(-1).flip(-1).slice(-1, 0, k);
    return fromEnd.negated().plus(lines.shape(-1) - 1);
  }

  private static long[] withLast(NdArray lines, long side) {
    return Shapes.with(lines.shape(), lines.rank() - 1, side);
  }
}
