package dev.kiln.imaging;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.ops.Ops;
import dev.kiln.parallel.Parallel;
import java.util.Arrays;

/** The two sweeps of {@link Otsu} over a Java array, faster than {@code ops} makes them. */
final class HostFloats {
  /** So many samples stay in the nearest cache. */
  private static final int BLOCK = 2048;

  private static final int SHARE = 512 * BLOCK;

  /** A bin is cut into so many slices. */
  private static final int SLICES = 64;

  private final float[] samples;
  private final int shares;
  final float low;
  final float high;

  /** Finds the least and the greatest, which are NaN if any sample is. */
  HostFloats(float[] samples) {
    this.samples = samples;
    shares = Math.ceilDiv(samples.length, SHARE);
    float[] ends = new float[2 * shares];
    Parallel.on(Engine.JAVA)
        .forEach(
            shares,
            share ->
                System.arraycopy(range(samples, share * SHARE, end(share)), 0, ends, 2 * share, 2));
    float[] range = range(ends, 0, ends.length);
    low = range[0];
    high = range[1];
  }

  private static float[] range(float[] values, int from, int to) {
    float least = values[from];
    float greatest = least;
    for (int i = from; i < to; i++) {
      if (!(values[i] >= least && values[i] <= greatest)) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      }
    }
    return new float[] {least, greatest};
  }

  /** Whether rounding moves a sample or a bin's edge by much less than a slice. */
  boolean canCount(int bins) {
    float slice = (high - low) / (bins * SLICES);
    return slice >= Math.max(8 * Math.ulp(Math.max(-low, high)), Float.MIN_NORMAL)
        && Float.isFinite(slice);
  }

  /**
   * The histogram from the least to the greatest. Only the samples in a slice next to an edge
   * between bins need the exact count.
   */
  long[] histogram(int bins) {
    var exact = Ops.of(Type.FLOAT).histogram(bins, low, high).on(Engine.JAVA);
    long[][] counts = new long[shares][];
    Parallel.on(Engine.JAVA)
        .forEach(
            shares,
            share -> {
              var counter = new Counter(bins);
              for (int left = end(share) - share * SHARE; left > 0; left -= BLOCK) {
                counter.count(end(share) - left, Math.min(left, BLOCK));
              }
              counts[share] = exact.apply(Arrays.copyOf(counter.doubtful, counter.doubts));
              for (int slice = 0; slice < bins * SLICES; slice++) {
                counts[share][slice / SLICES] += counter.sure[slice];
              }
            });
    long[] totals = new long[bins];
    Arrays.setAll(totals, bin -> Arrays.stream(counts).mapToLong(share -> share[bin]).sum());
    return totals;
  }

  private final class Counter {
    final int[] sure;
    final int[] slices = new int[BLOCK];
    float[] doubtful = new float[BLOCK];
    int doubts;

    Counter(int bins) {
      sure = new int[bins * SLICES];
    }

    void count(int from, int length) {
      if (doubts + length > doubtful.length) {
        doubtful = Arrays.copyOf(doubtful, 2 * doubtful.length);
      }
      float scale = sure.length / (high - low);
      for (int i = 0; i < length; i++) {
        slices[i] = (int) ((samples[from + i] - low) * scale);
      }
      for (int i = 0; i < length; i++) {
        int slice = slices[i];
        if (((slice + 1) & (SLICES - 2)) != 0 || slice == 0) {
          sure[slice]++;
        } else {
          doubtful[doubts++] = samples[from + i];
        }
      }
    }
  }

  private int end(int share) {
    return (int) Math.min(samples.length, (share + 1L) * SHARE);
  }
}
