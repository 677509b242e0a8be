package dev.kiln.array.keys;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Ops;
import org.jspecify.annotations.Nullable;

/**
 * How rows are cut into parts, and where a part's tally for a key lies.
 *
 * <p>Each part has tallies of its own, in a <em>layer</em>, so no order of additions is left to
 * chance. With few groups, a layer has all the keys. With many, that would leave room for too few
 * parts. But if the keys are sorted, a part shares only its first and last key with others, and the
 * layers overlap: the key plus the layer tells the tallies apart. A GPU sorts the keys to get that.
 * Counts and sums need no such order; see {@link ExactSums}. A scan has one more layer in front,
 * which is empty.
 *
 * @param order if the keys here were sorted from the user's, the position that each had
 * @param stretch the rows that stay in the cache while each field takes them in
 * @param isShared whether {@link ExactSums} takes the rows instead, as one part
 * @param lead the layers in front of the first part's
 * @param spans the pieces in which a key's layers are joined side by side
 */
record TallyPlan(
    PlainNumbers keys,
    @Nullable PlainNumbers order,
    long length,
    int groups,
    int parts,
    long partLength,
    int stretch,
    boolean isSorted,
    boolean isShared,
    int lead,
    int width,
    int spans) {
  /** On a CPU, the parts do not depend on its cores, so that neither does a sum's last bit. */
  private static final int CPU_PARTS = 64;

  private static final int CPU_PART_LENGTH = 8192;
  private static final int CPU_STRETCH = 512;

  /** Rows for each tally, and one more for each of its longs: joining must be the lesser work. */
  private static final int ROWS_PER_TALLY = 7;

  private static final int GPU_INDICES = 1 << 17;
  private static final int GPU_PART_LENGTH = 64;
  private static final int GPU_STRETCH = 16;

  /** The longs that a GPU's cache holds. */
  private static final int GPU_TABLE = 1 << 22;

  /** A GPU would rather sort than have this many times fewer parts. */
  private static final int GPU_SHORTFALL = 8;

  private static final int MOST_SPANS = 256;

  static TallyPlan of(KeyedRows rows, int width, int lead, boolean mayShare) {
    NdArray keys = PlainNumbers.widened(rows.keys()).dense().reshape(rows.length());
    boolean onGpu = KeyedRows.isOnGpu(keys);
    long length = rows.length();
    long tallies = Math.max(1, (long) rows.groups() * rows.columns());
    long room = length / (ROWS_PER_TALLY + width) / Math.max(1, rows.groups());
    int wanted =
        onGpu
            ? Math.clamp(length / GPU_PART_LENGTH, 1, Math.ceilDiv(GPU_INDICES, rows.columns()))
            : Integer.highestOneBit(Math.clamp(length / CPU_PART_LENGTH, 1, CPU_PARTS));
    int dense =
        Math.clamp(
            onGpu ? Math.min(room, GPU_TABLE / tallies / width) : Long.highestOneBit(room),
            1,
            wanted);
    boolean isCrowded = onGpu ? dense * GPU_SHORTFALL < wanted : dense == 1 && wanted > 1;
    boolean isShared = mayShare && isCrowded;
    if (isShared) {
      isCrowded = false;
      dense = 1;
    }
    boolean isSorted = isCrowded && Changes.isAscending(keys);
    NdArray order = null;
    if (isCrowded && !isSorted && onGpu) {
      keys = keys.copy();
      order = keys.newUninitialized(Type.LONG, length);
      keys.placed(Ops.indices().collect()).into(order.data(), length);
      keys.placed(Ops.sort(keys.type(), Type.LONG)).apply(keys.data(), order.data());
      isSorted = true;
    }
    long partLength = Math.max(1, Math.ceilDiv(length, isSorted ? wanted : dense));
    int parts = (int) Math.max(1, Math.ceilDiv(length, partLength));
    int spans = onGpu ? Math.clamp(8L * GPU_INDICES / tallies, 1, MOST_SPANS) : 1;
    return new TallyPlan(
        PlainNumbers.of(keys),
        order == null ? null : PlainNumbers.of(order),
        length,
        rows.groups(),
        parts,
        partLength,
        onGpu ? GPU_STRETCH : CPU_STRETCH,
        isSorted,
        isShared,
        lead,
        width,
        Math.min(spans, (int) Math.sqrt(parts)));
  }

  /** The longs that one column's tallies take. */
  long columnSize() {
    long layers = (long) parts + lead;
    return width * (isSorted ? (1L + lead) * groups + layers : groups * layers);
  }

  long keyStride() {
    return isSorted ? (1L + lead) * width : width;
  }

  long tally(int column, long key, int layer) {
    return column * columnSize() + key * keyStride() + layer * (isSorted ? 1L : groups) * width;
  }

  /** The user's position of a row. */
  long position(long row) {
    return order == null ? row : order.whole(row);
  }

  int firstLayer(long key) {
    return isSorted ? lastPartBelow(key) : 0;
  }

  int lastLayer(long key) {
    return (isSorted ? lastPartBelow(key + 1) : parts - 1) + lead;
  }

  /** The last part that starts with a lesser key, or else 0. */
  private int lastPartBelow(long key) {
    int found = 0;
    for (int rest = parts; rest > 1; rest -= rest >> 1) {
      found += keys.whole((found + (rest >> 1)) * partLength) < key ? rest >> 1 : 0;
    }
    return found;
  }
}
