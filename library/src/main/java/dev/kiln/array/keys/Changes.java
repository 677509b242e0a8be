package dev.kiln.array.keys;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.memory.Stored;
import dev.kiln.ops.Ops;

/**
 * The places where the elements of one dense axis change, as a bit for each. One pass over the
 * elements finds them, and also whether they ever fall. NaN is the greatest, and -0 equals 0.
 */
final class Changes {
  /** A GPU's index takes as many elements as one load brings. A CPU's takes a word's worth. */
  private static final int ON_GPU = 4;

  /** Most unsorted data shows it within so many elements. */
  private static final int GLANCE = 256;

  private final NdArray words;
  private final NdArray falls;

  private Changes(NdArray line) {
    words = line.newZeros(Type.INT, Math.ceilDiv(line.size(), Integer.SIZE));
    falls = line.newZeros(Type.INT, 1);
    var marker = new Marker(PlainNumbers.of(line), words.data(), falls.data());
    long length = line.size();
    long done = KeyedRows.isOnGpu(line) ? length / ON_GPU * ON_GPU : 0;
    if (done > 0) {
      line.parallel().forEachLong(done / ON_GPU, i -> marker.mark(i * ON_GPU, ON_GPU));
    }
    if (done < length) {
      line.parallel()
          .forEachLong(
              Math.ceilDiv(length - done, Integer.SIZE),
              i -> {
                long from = done + i * Integer.SIZE;
                marker.mark(from, (int) Math.min(Integer.SIZE, length - from));
              });
    }
  }

  static boolean isAscending(NdArray line) {
    return !fallsAtOnce(line) && !new Changes(line).fall();
  }

  /** In the sorted form of a line, which is not empty. */
  static InOrder inOrder(NdArray line) {
    if (!fallsAtOnce(line)) {
      var changes = new Changes(line);
      if (!changes.fall()) {
        return new InOrder(line, changes.starts());
      }
    }
    NdArray sorted = line.copy();
    sorted.placed(Ops.sort(sorted.type())).apply(sorted.data());
    return new InOrder(sorted, new Changes(sorted).starts());
  }

  /** Sorted elements, and the positions at which a new value starts. */
  record InOrder(NdArray sorted, NdArray starts) {}

  /** On a GPU, waiting for the answer costs more than it can save. */
  private static boolean fallsAtOnce(NdArray line) {
    return !KeyedRows.isOnGpu(line) && new Changes(line.slice(0, 0, GLANCE)).fall();
  }

  private boolean fall() {
    return falls.get().intValue() != 0;
  }

  private NdArray starts() {
    NdArray ends = words.newUninitialized(Type.LONG, words.size());
    var counting = Ops.of(Type.INT).map(word -> word.bitCount().to(Type.LONG)).scan();
    words.placed(counting).into(ends.data(), words.data());
    NdArray starts = words.newUninitialized(Type.LONG, ends.get(ends.size() - 1).longValue());
    Object marks = words.data();
    Object counts = ends.data();
    Object out = starts.data();
    words
        .parallel()
        .forEachLong(
            words.size(),
            i -> {
              for (int left = Stored.getInt(marks, i); left != 0; left &= left - 1) {
                Stored.setLong(
                    out,
                    Stored.getLong(counts, i) - Integer.bitCount(left),
                    i * Integer.SIZE + Integer.numberOfTrailingZeros(left));
              }
            });
    return starts;
  }

  private record Marker(PlainNumbers line, Object words, Object falls) {
    /** Marks some elements of one word. The first of all counts as a change. */
    void mark(long from, int count) {
      int bits = from == 0 ? 1 : 0;
      boolean fell = false;
      long before = rank(Math.max(0, from - 1));
      for (int i = 0; i < count; i++) {
        long here = rank(from + i);
        bits |= (here != before ? 1 : 0) << i;
        fell |= here < before;
        before = here;
      }
      if (fell) {
        Stored.setInt(falls, 0, 1);
      } else if (bits != 0) {
        Stored.addInt(words, from >> 5, bits << (int) from);
      }
    }

    private long rank(long at) {
      long rank = line.rank(at);
      return line.isFloating() && rank == -1 ? 0 : rank;
    }
  }
}
