package dev.kiln.imaging;

import dev.kiln.Scalar;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Ops;
import dev.kiln.ops.Reduction;
import dev.kiln.ops.Sequence;

/** Finds the threshold that leaves the most variance between the dark and the bright pixels. */
final class Otsu {
  private static final int BINS = 256;
  private static final int MOST_WHOLE_BINS = 1 << 16;

  private final NdArray samples;

  private Otsu(NdArray samples) {
    this.samples = samples;
  }

  /** The threshold of a picture. */
  static double threshold(NdArray picture) {
    if (Voxels.of(picture).size() == 0) {
      return Double.POSITIVE_INFINITY;
    }
    var otsu = new Otsu(Threshold.plain(picture));
    Scalar scalar = otsu.samples.type().scalar();
    return switch (scalar) {
      case UCHAR, USHORT ->
          split(otsu.apply(otsu.values().histogram(1 << (Byte.SIZE * scalar.bytes()))));
      default -> otsu.overOwnRange();
    };
  }

  private Sequence<?> values() {
    return Ops.of(samples.type());
  }

  private <R> R apply(Reduction<R> reduction) {
    return samples.placed(reduction).apply(samples.data());
  }

  private double overOwnRange() {
    boolean isWhole = !samples.type().scalar().isFloating();
    if (samples.data() instanceof float[] array) {
      var floats = new HostFloats(array);
      if (floats.canCount(BINS)) {
        return middle(floats.histogram(BINS), floats.low, floats.high);
      }
    }
    double low = apply(values().min()).doubleValue();
    double high = apply(values().max()).doubleValue();
    if (!Double.isFinite(low) || !Double.isFinite(high)) {
      Sequence<?> finite = values().filter(x -> x.abs().lessThan(Double.POSITIVE_INFINITY));
      if (apply(finite.count()) == 0) {
        return Double.POSITIVE_INFINITY;
      }
      low = apply(finite.min()).doubleValue();
      high = apply(finite.max()).doubleValue();
    }
    return low == high ? low : between(low, high, isWhole);
  }

  private double between(double low, double high, boolean isWhole) {
    if (isWhole && high - low < MOST_WHOLE_BINS) {
      return low
          + split(
              apply(
                  values()
                      .map(x -> x.to(Type.LONG).minus((long) low).to(Type.INT))
                      .histogram(MOST_WHOLE_BINS)));
    }
    boolean isFloat = samples.type().equals(Type.FLOAT);
    double largest = Math.max(-low, high);
    double step = high / BINS - low / BINS;
    long[] counts;
    if (step >= 4 * (isFloat ? Math.ulp((float) largest) : Math.ulp(largest))
        && Double.isFinite(high - low)) {
      Sequence<?> numbers = isWhole ? values().map(x -> x.to(Type.DOUBLE)) : values();
      counts = apply(numbers.histogram(BINS, low, high));
    } else {
      // The type has too few numbers in the range to give each bin an edge of its own.
      double unit = Math.max(step, Double.MIN_VALUE);
      counts =
          apply(
              values()
                  .map(x -> x.to(Type.DOUBLE).dividedBy(unit).minus(low / unit))
                  .filter(place -> place.abs().lessThan(Double.POSITIVE_INFINITY))
                  .map(place -> place.to(Type.INT).max(0).min(BINS - 1))
                  .histogram(BINS));
    }
    return middle(counts, low, high);
  }

  /** The middle of the last dark bin. */
  private double middle(long[] counts, double low, double high) {
    boolean isFloat = samples.type().equals(Type.FLOAT);
    double share = (split(counts) + 0.5) / BINS;
    double middle = low * (1 - share) + high * share;
    // Rounding must not leave the greatest value below the threshold.
    return Math.clamp(middle, low, isFloat ? Math.nextDown((float) high) : Math.nextDown(high));
  }

  /** The last bin of the dark pixels, or the only bin that has any. */
  private static int split(long[] counts) {
    double all = 0;
    double allSum = 0;
    for (int bin = 0; bin < counts.length; bin++) {
      all += (double) counts[bin];
      allSum += (double) counts[bin] * bin;
    }
    int best = 0;
    double most = -1;
    double dark = 0;
    double darkSum = 0;
    for (int bin = 0; bin < counts.length; bin++) {
      if (counts[bin] > 0) {
        dark += (double) counts[bin];
        darkSum += (double) counts[bin] * bin;
        double gap = dark == all ? 0 : darkSum / dark - (allSum - darkSum) / (all - dark);
        double variance = dark * (all - dark) * (gap * gap);
        if (variance > most) {
          most = variance;
          best = bin;
        }
      }
    }
    return best;
  }
}
