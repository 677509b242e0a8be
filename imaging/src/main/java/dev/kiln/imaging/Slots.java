package dev.kiln.imaging;

import dev.kiln.Buffer;
import dev.kiln.array.NdArray;
import dev.kiln.parallel.Atomics;
import dev.kiln.parallel.Elements;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The elements of a dense array inside a kernel. Unlike cells, they convert nothing, which makes
 * them several times as fast on the JVM, and they have atomic updates. A translation knows the
 * data's class, so one branch is left of each method.
 */
@SuppressWarnings("unchecked") // Callers keep to the type that they gave the table.
final class Slots {
  /** No more than these fit in a Java array, and atomic updates need one or a buffer. */
  static final int MOST = Integer.MAX_VALUE - 8;

  private final Object data;

  Slots(NdArray dense) {
    data = dense.data();
  }

  int get(long at) {
    return data instanceof int[] array
        ? array[(int) at]
        : data instanceof MemorySegment memory
            ? memory.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, at)
            : Elements.getInt((Buffer<int[]>) data, at);
  }

  void set(long at, int value) {
    if (data instanceof int[] array) {
      array[(int) at] = value;
    } else if (data instanceof MemorySegment memory) {
      memory.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, at, value);
    } else {
      Elements.setInt((Buffer<int[]>) data, at, value);
    }
  }

  /** Passes over ints of 0 in a range of steps from an origin, and stops at most 3 early. */
  int skipZeros(long origin, int from, int to) {
    int at = from;
    while (at + 4 <= to
        && (get(origin + at) | get(origin + at + 1) | get(origin + at + 2) | get(origin + at + 3))
            == 0) {
      at += 4;
    }
    return at;
  }

  float getFloat(long at) {
    return data instanceof float[] array
        ? array[(int) at]
        : data instanceof MemorySegment memory
            ? memory.getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, at)
            : Elements.getFloat((Buffer<float[]>) data, at);
  }

  void setFloat(long at, float value) {
    if (data instanceof float[] array) {
      array[(int) at] = value;
    } else if (data instanceof MemorySegment memory) {
      memory.setAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, at, value);
    } else {
      Elements.setFloat((Buffer<float[]>) data, at, value);
    }
  }

  /** Reads what others may be changing. */
  int peek(int at) {
    return data instanceof int[] array
        ? Atomics.get(array, at)
        : Atomics.get((Buffer<int[]>) data, at);
  }

  /** Gives the former value. */
  int lower(int at, int value) {
    return data instanceof int[] array
        ? Atomics.min(array, at, value)
        : Atomics.min((Buffer<int[]>) data, at, value);
  }

  long getLong(int at) {
    return data instanceof long[] array ? array[at] : Elements.getLong((Buffer<long[]>) data, at);
  }

  void setLong(int at, long value) {
    if (data instanceof long[] array) {
      array[at] = value;
    } else {
      Elements.setLong((Buffer<long[]>) data, at, value);
    }
  }

  void addLong(int at, long value) {
    if (value != 0) {
      var _ =
          data instanceof long[] array
              ? Atomics.add(array, at, value)
              : Atomics.add((Buffer<long[]>) data, at, value);
    }
  }

  void lowerLong(int at, long value) {
    var _ =
        data instanceof long[] array
            ? Atomics.min(array, at, value)
            : Atomics.min((Buffer<long[]>) data, at, value);
  }
}
