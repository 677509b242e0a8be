package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.ops.Operation;
import java.lang.reflect.Array;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs and the output of every case: arrays, or buffers in a context. Peers make the same.
 */
record OpsData(
    @Nullable Context context,
    int length,
    Object keys,
    Object places,
    Object out,
    Object spare,
    Object sums,
    Object a,
    Object b,
    Object uniform,
    Object skewed) {
  private static final int STRIPES = 64;

  /**
   * Scrambled integers and positions, floats below 1, and bytes of which the skewed are 15 in 16
   * zeros.
   */
  static OpsData generate(int length) {
    int[] keys = new int[length];
    int[] places = new int[length];
    float[] a = new float[length];
    float[] b = new float[length];
    byte[] uniform = new byte[length];
    byte[] skewed = new byte[length];
    IntStream.range(0, length)
        .parallel()
        .forEach(i -> {
          int h = scrambled(i);
          keys[i] = h;
          places[i] = Integer.remainderUnsigned(h, length);
          a[i] = (h & 0xFFFF) * 0x1p-16f;
          b[i] = (h >>> 16) * 0x1p-16f;
          uniform[i] = (byte) (h >>> 24);
          skewed[i] = (h & 15) == 0 ? uniform[i] : 0;
        });
    return new OpsData(
        null,
        length,
        keys,
        places,
        new int[length],
        new int[length],
        new float[length],
        a,
        b,
        uniform,
        skewed);
  }

  static int scrambled(int index) {
    int h = index * 0x9E3779B1;
    h = (h ^ (h >>> 15)) * 0x85EBCA6B;
    return h ^ (h >>> 13);
  }

  OpsData copyTo(Context target) {
    return new OpsData(
        target,
        length,
        target.copyOf((int[]) keys),
        target.copyOf((int[]) places),
        target.allocate(Type.INT, length),
        target.allocate(Type.INT, length),
        target.allocate(Type.FLOAT, length),
        target.copyOf((float[]) a),
        target.copyOf((float[]) b),
        target.copyOf((byte[]) uniform),
        target.copyOf((byte[]) skewed));
  }

  <T extends Operation<T>> T on(T operation) {
    return context == null ? operation.on(Engine.JAVA) : operation;
  }

  /** Copies ints as fast as this engine can, and waits. */
  @SuppressWarnings("unchecked") // Both are buffers of ints.
  void copy(Object from, Object to) {
    if (context != null) {
      ((Buffer<int[]>) from).copyTo((Buffer<int[]>) to);
      context.finish();
    } else if (length < 1 << 20) {
      System.arraycopy(from, 0, to, 0, length);
    } else {
      int size = Math.ceilDiv(length, STRIPES);
      IntStream.range(0, STRIPES)
          .parallel()
          .forEach(i ->
              System.arraycopy(from, i * size, to, i * size, Math.min(size, length - i * size)));
    }
  }

  void finish() {
    if (context != null) {
      context.finish();
    }
  }

  int[] output() {
    return (int[]) (out instanceof Buffer<?> buffer ? buffer.toArray() : out);
  }

  static double at(Object numbers, int index) {
    return numbers instanceof Buffer<?> buffer
        ? Array.getDouble(buffer.slice(index, 1).toArray(), 0)
        : Array.getDouble(numbers, index);
  }
}
