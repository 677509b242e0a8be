package dev.kiln.imaging;

import dev.kiln.Scalar;
import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.WritableCells;

/**
 * Turns samples into integer keys of the same order, and back. Zero's key is 0. A {@code flip} of
 * -1 reverses the order, and 0 keeps it. Either way NaN has the greatest key.
 */
enum Ordering {
  INTEGERS,
  FLOATS;

  private static final int INFINITY = 0x7F80_0000;

  static Ordering of(Type<?> type) {
    return type.scalar().isFloating() ? FLOATS : INTEGERS;
  }

  /** Whether a type needs the keys of 64 bits, which are slower. */
  static boolean isWide(Type<?> type) {
    return type.byteSize() == Long.BYTES || type.scalar() == Scalar.UINT;
  }

  int key(Cells cells, int z, int y, int x, int flip) {
    if (this == INTEGERS) {
      return cells.getInt(z, y, x) ^ flip;
    }
    return keyOfFloat(Float.floatToRawIntBits(cells.getFloat(z, y, x)), flip);
  }

  /** It has no branch, so that the JIT can vectorise it. */
  static int keyOfFloat(int bits, int flip) {
    int isNan = (INFINITY - (bits & Integer.MAX_VALUE)) >> 31;
    return Math.max(ordered(bits) ^ flip, isNan ^ Integer.MIN_VALUE);
  }

  long wideKey(Cells cells, int z, int y, int x, int flip) {
    if (this == INTEGERS) {
      return cells.getLong(z, y, x) ^ flip;
    }
    double value = cells.getDouble(z, y, x);
    long key = ordered(Double.doubleToRawLongBits(value)) ^ flip;
    return Double.isNaN(value) ? Long.MAX_VALUE : key;
  }

  /** Stores the sample of a key that is not flipped. */
  void set(WritableCells cells, int z, int y, int x, int key) {
    if (this == INTEGERS) {
      cells.setInt(z, y, x, key);
    } else {
      cells.setFloat(z, y, x, Float.intBitsToFloat(ordered(key)));
    }
  }

  void setWide(WritableCells cells, int z, int y, int x, long key) {
    if (this == INTEGERS) {
      cells.setLong(z, y, x, key);
    } else {
      cells.setDouble(z, y, x, Double.longBitsToDouble(ordered(key)));
    }
  }

  /** The bits of negative floats count the wrong way. This is its own inverse. */
  static int ordered(int bits) {
    return bits ^ ((bits >> 31) & Integer.MAX_VALUE);
  }

  static long ordered(long bits) {
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }
}
