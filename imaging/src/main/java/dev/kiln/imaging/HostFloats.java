package dev.kiln.imaging;

import dev.kiln.Engine;
import dev.kiln.array.NdArray;
import dev.kiln.parallel.Parallel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.Function;

/** The two sweeps of {@link Otsu} over floats on the host, in loops that the JIT vectorises. */
final class HostFloats {
  /** So many samples stay in the nearest cache. */
  private static final int BLOCK = 2048;

  private static final int SHARE = 512 * BLOCK;

  /** A bin is cut into 2 to the power of this many slices. */
  private static final int SLICE_BITS = 6;

  private static final int SLICES = 1 << SLICE_BITS;

  private final MemorySegment memory;
  private final long size;
  private final int shares;

  HostFloats(NdArray dense) {
    memory = HostRows.memory(dense);
    size = dense.size();
    shares = (int) Math.ceilDiv(size, SHARE);
  }

  /** The least and the greatest. One of them is NaN if any sample is. */
  double[] range() {
    int[] lows = new int[shares];
    int[] highs = new int[shares];
    Parallel.on(Engine.JAVA).forEach(shares, share -> {
      int[] bits = new int[BLOCK];
      lows[share] = Integer.MAX_VALUE;
      highs[share] = Integer.MIN_VALUE;
      for (long at = (long) share * SHARE; at < end(share); at += BLOCK) {
        int count = (int) Math.min(BLOCK, size - at);
        MemorySegment.copy(memory, ValueLayout.JAVA_INT_UNALIGNED, at * Float.BYTES, bits, 0, count);
        lows[share] = Math.min(lows[share], leastKey(bits, count, 0));
        highs[share] = Math.max(highs[share], ~leastKey(bits, count, -1));
      }
    });
    return new double[] {
      Float.intBitsToFloat(Ordering.ordered(Arrays.stream(lows).min().orElseThrow())),
      Float.intBitsToFloat(Ordering.ordered(Arrays.stream(highs).max().orElseThrow()))
    };
  }

  private static int leastKey(int[] bits, int count, int flip) {
    int least = Integer.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, Ordering.ordered(bits[i]) ^ flip);
    }
    return least;
  }

  /** Whether rounding moves a sample or a bin's edge by much less than a slice. */
  static boolean canCount(int bins, double low, double high) {
    double slice = (high - low) / (bins * SLICES);
    return slice >= 8 * Math.ulp((float) Math.max(-low, high))
        && slice >= Float.MIN_NORMAL
        && high - low <= Float.MAX_VALUE;
  }

  /**
   * The histogram of samples that all lie in a range. Only those in a slice next to an edge between
   * bins need the exact count, which is many times as slow.
   */
  long[] histogram(int bins, float low, float high, Function<float[], long[]> exact) {
    long[] totals = new long[bins];
    float scale = bins * SLICES / (high - low);
    Parallel.on(Engine.JAVA).forEach(shares, share -> {
      float[] values = new float[BLOCK];
      int[] slices = new int[BLOCK];
      int[] counts = new int[bins * SLICES + 1];
      float[] doubtful = new float[2 * BLOCK];
      int doubts = 0;
      for (long at = (long) share * SHARE; at < end(share); at += BLOCK) {
        int count = (int) Math.min(BLOCK, size - at);
        MemorySegment.copy(memory, ValueLayout.JAVA_FLOAT_UNALIGNED, at * Float.BYTES, values, 0, count);
        slice(values, low, scale, slices);
        doubts = count(values, slices, count, counts, doubtful, doubts);
        if (doubts > BLOCK || (doubts > 0 && at + BLOCK >= end(share))) {
          add(exact.apply(Arrays.copyOf(doubtful, doubts)), totals);
          doubts = 0;
        }
      }
      long[] sure = new long[bins];
      for (int slice = 0; slice < counts.length; slice++) {
        sure[Math.min(slice >> SLICE_BITS, bins - 1)] += counts[slice];
      }
      add(sure, totals);
    });
    return totals;
  }

  private static void slice(float[] values, float low, float scale, int[] slices) {
    for (int i = 0; i < values.length; i++) {
      slices[i] = (int) ((values[i] - low) * scale);
    }
  }

  private static int count(float[] values, int[] slices, int count, int[] counts, float[] doubtful, int earlier) {
    int doubts = earlier;
    for (int i = 0; i < count; i++) {
      int slice = slices[i];
      if (((slice + 1) & (SLICES - 2)) != 0 || slice == 0) {
        counts[slice]++;
      } else {
        doubtful[doubts++] = values[i];
      }
    }
    return doubts;
  }

  private static void add(long[] counts, long[] totals) {
    synchronized (totals) {
      Arrays.setAll(totals, bin -> totals[bin] + counts[bin]);
    }
  }

  private long end(int share) {
    return Math.min(size, (share + 1L) * SHARE);
  }
}
