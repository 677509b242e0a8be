package dev.kiln.spark;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** The columns that wait for a batch's results, as Spark's own row bytes in one reused array. */
final class KeptRows {
  private final UnsafeRow view;
  private byte[] bytes = new byte[0];
  private int[] starts = new int[1];
  private int count;

  KeptRows(int fields) {
    view = new UnsafeRow(fields);
  }

  void add(UnsafeRow row) {
    int start = starts[count];
    int end = Math.addExact(start, row.getSizeInBytes());
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
    }
    row.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + start);
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count] = end;
  }

  /** A view that is valid until the next call. */
  UnsafeRow get(int index) {
    view.pointTo(
        bytes,
        (long) Platform.BYTE_ARRAY_OFFSET + starts[index],
        starts[index + 1] - starts[index]);
    return view;
  }

  int byteSize() {
    return starts[count];
  }

  void clear() {
    count = 0;
  }
}
