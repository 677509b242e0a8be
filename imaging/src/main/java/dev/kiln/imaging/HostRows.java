package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.lang.foreign.MemorySegment;

/**
 * Moves rows of a picture on the host to and from plain arrays, as floats or as the keys of an
 * {@link Ordering}. The JIT vectorises only loops over such arrays. Each thread needs its own.
 */
@SuppressWarnings("IfChainToSwitch") // A switch on types takes milliseconds to link.
final class HostRows {
  private final Type<?> type;
  private final Object data;
  private final int height;
  private final int width;
  private final int mask;

  /** The picture's own array. If it lies in a segment, this is one row that is copied. */
  private final Object samples;

  /** The picture must be dense, of floats or of integers that an int holds. */
  HostRows(NdArray picture) {
    type = picture.type();
    data = picture.data();
    height = (int) picture.shape(-2);
    width = (int) picture.shape(-1);
    mask = type.equals(Type.UCHAR) ? 0xFF : type.equals(Type.USHORT) ? 0xFFFF : -1;
    samples = data instanceof MemorySegment ? type.newArray(width) : data;
  }

  /** The picture in a form that the constructor takes. Other types become floats. */
  static NdArray plain(NdArray picture) {
    boolean suits = !Ordering.isWide(picture.type()) && !picture.type().equals(Type.HALF);
    return (suits ? picture : picture.astype(Type.FLOAT)).dense();
  }

  /** Reads a row into an array, from an index on. */
  void read(int z, int y, float[] to, int at) {
    int from = fetch(z, y);
    if (samples instanceof short[] shorts) {
      for (int x = 0; x < width; x++) {
        to[at + x] = (float) (shorts[from + x] & mask);
      }
    } else if (samples instanceof byte[] bytes) {
      for (int x = 0; x < width; x++) {
        to[at + x] = (float) (bytes[from + x] & mask);
      }
    } else if (samples instanceof int[] ints) {
      for (int x = 0; x < width; x++) {
        to[at + x] = (float) ints[from + x];
      }
    } else {
      System.arraycopy(samples, from, to, at, width);
    }
  }

  /** Reads a row's keys into an array, from an index on. */
  void read(int z, int y, int[] to, int at, int flip) {
    int from = fetch(z, y);
    if (samples instanceof short[] shorts) {
      for (int x = 0; x < width; x++) {
        to[at + x] = (shorts[from + x] & mask) ^ flip;
      }
    } else if (samples instanceof byte[] bytes) {
      for (int x = 0; x < width; x++) {
        to[at + x] = (bytes[from + x] & mask) ^ flip;
      }
    } else if (samples instanceof int[] ints) {
      for (int x = 0; x < width; x++) {
        to[at + x] = ints[from + x] ^ flip;
      }
    } else {
      // Copying the bits first leaves a loop that the JIT vectorises.
      bytes(Type.INT, to, at).copyFrom(bytes(type, samples, from));
      for (int x = at; x < at + width; x++) {
        to[x] = Ordering.keyOfFloat(to[x], flip);
      }
    }
  }

  /** Stores a row in a picture of floats. */
  void write(int z, int y, float[] row) {
    System.arraycopy(row, 0, samples, start(z, y), width);
    store(z, y);
  }

  /** Stores the samples of a row of keys, which it may change. */
  void write(int z, int y, int[] keys, int flip) {
    int to = start(z, y);
    if (samples instanceof short[] shorts) {
      for (int x = 0; x < keys.length; x++) {
        shorts[to + x] = (short) (keys[x] ^ flip);
      }
    } else if (samples instanceof byte[] bytes) {
      for (int x = 0; x < keys.length; x++) {
        bytes[to + x] = (byte) (keys[x] ^ flip);
      }
    } else if (samples instanceof int[] ints) {
      for (int x = 0; x < keys.length; x++) {
        ints[to + x] = keys[x] ^ flip;
      }
    } else {
      for (int x = 0; x < keys.length; x++) {
        keys[x] = Ordering.ordered(keys[x] ^ flip);
      }
      bytes(type, samples, to).copyFrom(bytes(Type.INT, keys, 0));
    }
    store(z, y);
  }

  /** Where a row starts in {@link #samples}. */
  private int start(int z, int y) {
    return data instanceof MemorySegment ? 0 : (z * height + y) * width;
  }

  private int fetch(int z, int y) {
    if (data instanceof MemorySegment memory) {
      bytes(type, samples, 0).copyFrom(row(memory, z, y));
    }
    return start(z, y);
  }

  private void store(int z, int y) {
    if (data instanceof MemorySegment memory) {
      row(memory, z, y).copyFrom(bytes(type, samples, 0));
    }
  }

  private MemorySegment row(MemorySegment all, int z, int y) {
    return all.asSlice(type.byteSize(((long) z * height + y) * width), type.byteSize(width));
  }

  /** The bytes of a row in an array. */
  @SuppressWarnings("unchecked") // The array is of this type.
  private <A> MemorySegment bytes(Type<A> of, Object array, int from) {
    return of.memoryOf((A) array).asSlice(of.byteSize(from), of.byteSize(width));
  }
}
