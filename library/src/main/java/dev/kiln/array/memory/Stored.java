package dev.kiln.array.memory;

import dev.kiln.Buffer;
import dev.kiln.parallel.Atomics;
import dev.kiln.parallel.Elements;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Reads and writes {@link Storage#data} inside a kernel. A translation knows the data's class, so
 * only one branch is left of each method.
 */
public final class Stored {
  private Stored() {}

  private static MemorySegment memory(Object data) {
    return data instanceof MemorySegment memory ? memory : Elements.memory((Buffer<?>) data);
  }

  public static byte getByte(Object data, long at) {
    return data instanceof byte[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_BYTE, at);
  }

  public static void setByte(Object data, long at, byte value) {
    if (data instanceof byte[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_BYTE, at, value);
    }
  }

  public static short getShort(Object data, long at) {
    return data instanceof short[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, at);
  }

  public static void setShort(Object data, long at, short value) {
    if (data instanceof short[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, at, value);
    }
  }

  public static int getInt(Object data, long at) {
    return data instanceof int[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, at);
  }

  public static void setInt(Object data, long at, int value) {
    if (data instanceof int[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, at, value);
    }
  }

  public static long getLong(Object data, long at) {
    return data instanceof long[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, at);
  }

  public static void setLong(Object data, long at, long value) {
    if (data instanceof long[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, at, value);
    }
  }

  /** Adds atomically, in an array or a buffer. */
  @SuppressWarnings("unchecked") // The caller knows the type.
  public static void addInt(Object data, long at, int amount) {
    var _ =
        data instanceof int[] array
            ? Atomics.add(array, (int) at, amount)
            : Atomics.add((Buffer<int[]>) data, at, amount);
  }

  /** Adds atomically, in an array or a buffer. */
  @SuppressWarnings("unchecked") // The caller knows the type.
  public static void addLong(Object data, long at, long amount) {
    var _ =
        data instanceof long[] array
            ? Atomics.add(array, (int) at, amount)
            : Atomics.add((Buffer<long[]>) data, at, amount);
  }

  public static float getFloat(Object data, long at) {
    return data instanceof float[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, at);
  }

  public static void setFloat(Object data, long at, float value) {
    if (data instanceof float[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, at, value);
    }
  }

  public static double getDouble(Object data, long at) {
    return data instanceof double[] array
        ? array[(int) at]
        : memory(data).getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, at);
  }

  public static void setDouble(Object data, long at, double value) {
    if (data instanceof double[] array) {
      array[(int) at] = value;
    } else {
      memory(data).setAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, at, value);
    }
  }
}
