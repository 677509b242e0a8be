package dev.kiln.ops;

import dev.kiln.Type;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Elements of any type for plain loops: integers as longs, floating values as doubles' bits. */
@SuppressWarnings("ArrayRecordComponent")
record Values(Type<?> type, long[] at) {
  static final List<Type<?>> TYPES =
      List.of(
          Type.CHAR,
          Type.UCHAR,
          Type.SHORT,
          Type.USHORT,
          Type.INT,
          Type.UINT,
          Type.LONG,
          Type.ULONG,
          Type.FLOAT,
          Type.DOUBLE);

  static boolean isFloating(Type<?> type) {
    return type == Type.FLOAT || type == Type.DOUBLE;
  }

  static boolean isUnsigned(Type<?> type) {
    return type.name().startsWith("u");
  }

  static long wrap(Type<?> type, long integer) {
    int spare = 64 - 8 * type.byteSize();
    return isUnsigned(type) ? integer << spare >>> spare : integer << spare >> spare;
  }

  /** A number rounded to a floating type. All NaNs become one. */
  static long round(Type<?> type, double number) {
    return Double.doubleToLongBits(type == Type.FLOAT ? (double) (float) number : number);
  }

  static double real(long value) {
    return Double.longBitsToDouble(value);
  }

  static long of(Number number) {
    return number instanceof Double real ? Double.doubleToLongBits(real) : (Long) number;
  }

  /** The order of {@code Arrays.sort}. */
  static int compare(Type<?> type, long a, long b) {
    if (isFloating(type)) {
      return Double.compare(real(a), real(b));
    }
    return isUnsigned(type) ? Long.compareUnsigned(a, b) : Long.compare(a, b);
  }

  /** Integers, which floating types hold as numbers. */
  static Values generate(Type<?> type, int length, IntToLongFunction integers) {
    long[] at = new long[length];
    for (int i = 0; i < length; i++) {
      long integer = integers.applyAsLong(i);
      at[i] = isFloating(type) ? round(type, (double) integer) : wrap(type, integer);
    }
    return new Values(type, at);
  }

  /** All integers of the type, or floating values that add up with no rounding. */
  static Values random(Type<?> type, int length) {
    var random = new SplittableRandom(length);
    return generate(
        type, length, _ -> isFloating(type) ? random.nextInt(-9, 10) : random.nextLong());
  }

  static Values of(Type<?> type, Object array) {
    long[] at = new long[Array.getLength(array)];
    for (int i = 0; i < at.length; i++) {
      at[i] =
          switch (array) {
            case byte[] a -> wrap(type, a[i]);
            case short[] a -> wrap(type, a[i]);
            case int[] a -> wrap(type, a[i]);
            case long[] a -> a[i];
            case float[] a -> round(type, a[i]);
            default -> round(type, ((double[]) array)[i]);
          };
    }
    return new Values(type, at);
  }

  Object toArray() {
    Object array = type.newArray(at.length);
    for (int i = 0; i < at.length; i++) {
      switch (array) {
        case byte[] a -> a[i] = (byte) at[i];
        case short[] a -> a[i] = (short) at[i];
        case int[] a -> a[i] = (int) at[i];
        case long[] a -> a[i] = at[i];
        case float[] a -> a[i] = (float) real(at[i]);
        default -> ((double[]) array)[i] = real(at[i]);
      }
    }
    return array;
  }

  @SuppressWarnings("unchecked")
  static MemorySegment memoryOf(Type<?> type, Object array) {
    return ((Type<Object>) type).memoryOf(array);
  }

  long add(long a, long b) {
    return isFloating(type) ? round(type, real(a) + real(b)) : wrap(type, a + b);
  }

  boolean exceeds(long value, int limit) {
    return compare(type, value, isFloating(type) ? round(type, limit) : limit) > 0;
  }

  /** Reports the first difference alone, since the arrays are long. */
  void assertIs(long[] expected) {
    int i = Arrays.mismatch(at, expected);
    if (i >= 0) {
      throw new AssertionError(
          i == Math.min(at.length, expected.length)
              ? type + ": " + at.length + " elements, not " + expected.length
              : "%s element %d is %x, not %x".formatted(type, i, at[i], expected[i]));
    }
  }
}
