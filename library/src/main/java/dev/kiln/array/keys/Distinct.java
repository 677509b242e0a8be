package dev.kiln.array.keys;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.UniqueCounts;
import dev.kiln.array.keys.Changes.InOrder;
import dev.kiln.array.memory.Stored;

/** The distinct elements of an array, which are where its sorted form changes. */
public final class Distinct {
  private Distinct() {}

  public static NdArray values(NdArray array) {
    return values(inOrder(array), array.type());
  }

  public static UniqueCounts withCounts(NdArray array) {
    InOrder order = inOrder(array);
    long length = array.size();
    long found = order.starts().size();
    NdArray counts = array.newUninitialized(Type.LONG, found);
    if (found > 0) {
      Object starts = order.starts().data();
      Object out = counts.data();
      array
          .parallel()
          .forEachLong(
              found,
              i -> {
                long end = i + 1 < found ? Stored.getLong(starts, i + 1) : length;
                Stored.setLong(out, i, end - Stored.getLong(starts, i));
              });
    }
    return new UniqueCounts(values(order, array.type()), counts);
  }

  private static InOrder inOrder(NdArray array) {
    PlainNumbers.checkReal(array, "unique");
    NdArray line = array.type().equals(Type.HALF) ? array.astype(Type.FLOAT) : array.dense();
    line = line.reshape(line.size());
    return line.size() == 0
        ? new InOrder(line, line.newZeros(Type.LONG, 0))
        : Changes.inOrder(line);
  }

  private static NdArray values(InOrder order, Type<?> type) {
    NdArray found = order.sorted().takeAlong(order.starts(), 0);
    return type.equals(found.type()) ? found : found.astype(type);
  }
}
