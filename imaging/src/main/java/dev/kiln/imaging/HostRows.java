package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.lang.foreign.MemorySegment;

/**
 * Moves rows of a picture on the host to and from plain arrays, as floats or as the keys of an
 * {@link Ordering}. The JIT vectorises only loops over such arrays. Each thread needs its own.
 */
final class HostRows {
  private final Type<?> type;
  private final MemorySegment memory;
  private final int height;
  private final int width;
  private final int mask;

  /** A row in the picture's own type. Floats need none. */
  private final Object stored;

  /** The picture must be dense, of floats or of integers that an int holds. */
  HostRows(NdArray picture) {
    type = picture.type();
    memory = memory(picture);
    height = (int) picture.shape(-2);
    width = (int) picture.shape(-1);
    mask = type.equals(Type.UCHAR) ? 0xFF : type.equals(Type.USHORT) ? 0xFFFF : -1;
    stored = type.newArray(type.equals(Type.FLOAT) ? 0 : width);
  }

  /** The picture in a form that the constructor takes. Other types become floats. */
  static NdArray plain(NdArray picture) {
    boolean suits = !Ordering.isWide(picture.type()) && !picture.type().equals(Type.HALF);
    return (suits ? picture : picture.astype(Type.FLOAT)).dense();
  }

  /** The bytes of a dense array on the host. */
  static MemorySegment memory(NdArray dense) {
    return memory(dense.type(), dense.data());
  }

  @SuppressWarnings("unchecked") // The array is of this type.
  private static <A> MemorySegment memory(Type<A> type, Object data) {
    return data instanceof MemorySegment memory ? memory : type.memoryOf((A) data);
  }

  private MemorySegment row(int z, int y) {
    long bytes = type.byteSize(width);
    return memory.asSlice(((long) z * height + y) * bytes, bytes);
  }

  /** Reads a row into an array, from an index on. */
  void read(int z, int y, float[] to, int at) {
    if (type.equals(Type.FLOAT)) {
      MemorySegment.ofArray(to).asSlice((long) at * Float.BYTES).copyFrom(row(z, y));
      return;
    }
    memory(type, stored).copyFrom(row(z, y));
    if (stored instanceof short[] shorts) {
      for (int x = 0; x < shorts.length; x++) {
        to[at + x] = (float) (shorts[x] & mask);
      }
    } else if (stored instanceof byte[] bytes) {
      for (int x = 0; x < bytes.length; x++) {
        to[at + x] = (float) (bytes[x] & mask);
      }
    } else {
      int[] ints = (int[]) stored;
      for (int x = 0; x < ints.length; x++) {
        to[at + x] = (float) ints[x];
      }
    }
  }

  /** Reads a row's keys into an array, from an index on. */
  void read(int z, int y, int[] to, int at, int flip) {
    if (type.byteSize() == Integer.BYTES) {
      MemorySegment.ofArray(to).asSlice((long) at * Integer.BYTES).copyFrom(row(z, y));
    } else {
      memory(type, stored).copyFrom(row(z, y));
    }
    if (stored instanceof short[] shorts) {
      for (int x = 0; x < shorts.length; x++) {
        to[at + x] = (shorts[x] & mask) ^ flip;
      }
    } else if (stored instanceof byte[] bytes) {
      for (int x = 0; x < bytes.length; x++) {
        to[at + x] = (bytes[x] & mask) ^ flip;
      }
    } else if (stored instanceof float[]) {
      for (int x = at; x < at + width; x++) {
        to[x] = Ordering.keyOfFloat(to[x], flip);
      }
    } else {
      for (int x = at; x < at + width; x++) {
        to[x] ^= flip;
      }
    }
  }

  /** Stores a row in a picture of floats. */
  void write(int z, int y, float[] from) {
    row(z, y).copyFrom(MemorySegment.ofArray(from));
  }

  /** Stores the samples of a row of keys, which it may change. */
  void write(int z, int y, int[] keys, int flip) {
    if (stored instanceof short[] shorts) {
      for (int x = 0; x < shorts.length; x++) {
        shorts[x] = (short) (keys[x] ^ flip);
      }
    } else if (stored instanceof byte[] bytes) {
      for (int x = 0; x < bytes.length; x++) {
        bytes[x] = (byte) (keys[x] ^ flip);
      }
    } else if (stored instanceof float[]) {
      for (int x = 0; x < keys.length; x++) {
        keys[x] = Ordering.ordered(keys[x] ^ flip);
      }
    } else {
      for (int x = 0; x < keys.length; x++) {
        keys[x] ^= flip;
      }
    }
    boolean isWord = type.byteSize() == Integer.BYTES;
    row(z, y).copyFrom(isWord ? MemorySegment.ofArray(keys) : memory(type, stored));
  }
}
