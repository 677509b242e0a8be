package dev.kiln.vision;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The camera kernels in plain Java, on all cores. Rows are those of the halved frame. */
final class JavaFrames {
  private static final ValueLayout.OfLong TWO_PIXELS =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfInt PIXEL =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BYTES = 0x0000_00ff_0000_00ffL;
  private static final long EVEN_BYTES = 0x00ff_00ff_00ff_00ffL;
  private static final long PARALLEL_BYTES = 256 << 10;

  private final int width;
  private final int rows;
  private final int channels;
  private final int red;
  private final long stride;
  private final int threshold;
  private final boolean parallel;

  JavaFrames(FrameFormat format, int threshold) {
    this.width = format.width() / 2;
    this.rows = format.height() / 2;
    this.channels = format.pixels().bytesPerPixel();
    this.red = format.pixels().redOffset();
    this.stride = (long) format.width() * channels;
    this.threshold = threshold;
    this.parallel = format.byteSize() >= PARALLEL_BYTES;
  }

  int halveAndCount(MemorySegment frame) {
    return sumOverRows(row -> halveAndCount(frame, 2 * stride * row));
  }

  private int halveAndCount(MemorySegment frame, long top) {
    int count = 0;
    if (channels == 3) {
      for (int x = 0; x < width; x++) {
        count += (threshold - mean(frame, top + 6L * x + red)) >>> 31;
      }
      return count;
    }
    MemorySegment upper = frame.asSlice(top, 8L * width);
    MemorySegment lower = frame.asSlice(top + stride, 8L * width);
    int shift = Byte.SIZE * red;
    int limit = 4 * threshold + 3;
    for (int x = 0; x < width; x++) {
      long columns =
          (upper.getAtIndex(TWO_PIXELS, x) >>> shift & LOW_BYTES)
              + (lower.getAtIndex(TWO_PIXELS, x) >>> shift & LOW_BYTES);
      count += (limit - (int) (columns + (columns >>> 32))) >>> 31;
    }
    return count;
  }

  void halve(MemorySegment frame, MemorySegment halved) {
    long rowBytes = (long) width * channels;
    rows().forEach(row -> halve(frame, 2 * stride * row, halved.asSlice(row * rowBytes, rowBytes)));
  }

  private void halve(MemorySegment frame, long top, MemorySegment out) {
    for (int x = 0; x < width; x++) {
      if (channels == 3) {
        for (int c = 0; c < 3; c++) {
          out.set(JAVA_BYTE, 3L * x + c, (byte) mean(frame, top + 6L * x + c));
        }
      } else {
        long upper = frame.get(TWO_PIXELS, top + 8L * x);
        long lower = frame.get(TWO_PIXELS, top + stride + 8L * x);
        out.setAtIndex(
            PIXEL, x, evenMeans(upper, lower) | evenMeans(upper >>> 8, lower >>> 8) << 8);
      }
    }
  }

  /** The means of channels 0 and 2 at once, each with a spare byte above it for its carries. */
  private static int evenMeans(long upper, long lower) {
    long columns = (upper & EVEN_BYTES) + (lower & EVEN_BYTES);
    return (int) (columns + (columns >>> 32)) >>> 2 & (int) EVEN_BYTES;
  }

  int count(MemorySegment halved) {
    return sumOverRows(
        row -> {
          long start = (long) row * width * channels + red;
          int count = 0;
          for (int x = 0; x < width; x++) {
            count += (threshold - at(halved, start + (long) x * channels)) >>> 31;
          }
          return count;
        });
  }

  private int mean(MemorySegment frame, long at) {
    return (at(frame, at)
            + at(frame, at + channels)
            + at(frame, at + stride)
            + at(frame, at + stride + channels))
        >> 2;
  }

  private static int at(MemorySegment memory, long offset) {
    return Byte.toUnsignedInt(memory.get(JAVA_BYTE, offset));
  }

  private int sumOverRows(IntUnaryOperator count) {
    return rows().map(count).sum();
  }

  private IntStream rows() {
    IntStream all = IntStream.range(0, rows);
    return parallel ? all.parallel() : all;
  }
}
