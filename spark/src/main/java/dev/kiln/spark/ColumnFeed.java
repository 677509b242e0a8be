package dev.kiln.spark;

import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.lang.foreign.MemorySegment;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Frames from rows that start with their pixels, their width and their height. */
record ColumnFeed(PixelFormat pixels) implements CameraBatch.Feed, CameraBatch.Feed.Factory {
  @Override
  public CameraBatch.Feed open() {
    return this;
  }

  @Override
  public FrameFormat formatOf(InternalRow row) {
    return new FrameFormat(row.getInt(1), row.getInt(2), pixels);
  }

  @Override
  public void submit(InternalRow row, RedCounter counter) {
    // Such a row stores bytes as it does strings, and only the latter are handed out uncopied.
    counter.submit(
        row instanceof UnsafeRow packed
            ? MemorySegment.ofBuffer(packed.getUTF8String(0).getByteBuffer())
            : MemorySegment.ofArray(row.getBinary(0)));
  }
}
