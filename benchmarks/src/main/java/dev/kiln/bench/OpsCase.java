package dev.kiln.bench;

import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.UCHAR;

import dev.kiln.ops.Ops;
import dev.kiln.ops.Reduction;
import dev.kiln.ops.Sort;
import dev.kiln.ops.Transform;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The operations that are timed. Each gives a sample of its result, on which all contenders must
 * agree: the sum, the number kept, the count in bin 0, or the middle element.
 */
enum OpsCase {
  SUM("sum, float", 4, Map.of("Boost.Compute", 1.7, "PyTorch", 0.93, "CuPy", 0.93)),
  DISTANCE("sum of (a-b)^2", 8, Map.of("PyTorch", 2.7)),
  SCAN("scan, int", 8, Map.of("Boost.Compute", 4.6)),
  FILTER("filter, int, half kept", 6, Map.of("Boost.Compute", 8.0, "PyTorch", 2.2)),
  HISTOGRAM("byte histogram", 1, Map.of("PyTorch", 8.0)),
  SKEWED_HISTOGRAM("byte histogram, skewed", 1, Map.of("PyTorch", 8.0)),
  SORT("sort, int", 8, Map.of("Boost.Compute", 12.0));

  private static final Reduction<Number> SUMMING = Ops.of(FLOAT).sum();
  private static final Reduction<Number> MEASURING =
      Ops.zip(FLOAT, FLOAT, (a, b) -> a.minus(b).squared()).sum();
  private static final Transform<int[]> SCANNING = Ops.of(INT).scan();
  private static final Transform<int[]> FILTERING =
      Ops.of(INT).filter(x -> x.greaterThan(0)).collect();
  private static final Reduction<long[]> COUNTING = Ops.of(UCHAR).histogram(256);
  private static final Sort SORTING = Ops.sort(INT);

  final String title;

  /** The least memory traffic for each element. */
  final int bytes;

  @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
  private final Map<String, Double> gpuTargets;

  OpsCase(String title, int bytes, Map<String, Double> gpuTargets) {
    this.title = title;
    this.bytes = bytes;
    this.gpuTargets = gpuTargets;
  }

  double gpuTarget(String peer) {
    return gpuTargets.getOrDefault(peer, 1.0);
  }

  /** Whether it works in place, on a fresh copy of the keys in {@code out}. */
  boolean isInPlace(OpsData data) {
    return this == SORT || (this == SCAN && data.context() == null); // As parallelPrefix does.
  }

  boolean samplesOutput() {
    return this == SCAN || this == SORT;
  }

  double withKiln(OpsData data) {
    return switch (this) {
      case SUM -> data.on(SUMMING).apply(data.a()).doubleValue();
      case DISTANCE -> data.on(MEASURING).apply(data.a(), data.b()).doubleValue();
      case SCAN -> data.on(SCANNING).into(data.out(), isInPlace(data) ? data.out() : data.keys());
      case FILTER -> data.on(FILTERING).into(data.out(), data.keys());
      case HISTOGRAM -> data.on(COUNTING).apply(data.uniform())[0];
      case SKEWED_HISTOGRAM -> data.on(COUNTING).apply(data.skewed())[0];
      case SORT -> {
        data.on(SORTING).apply(data.out());
        yield 0;
      }
    };
  }

  /** The same with the JDK's parallel streams and arrays. */
  double withJdk(OpsData data) {
    float[] a = (float[]) data.a();
    float[] b = (float[]) data.b();
    IntStream all = IntStream.range(0, a.length).parallel();
    switch (this) {
      case SCAN -> Arrays.parallelPrefix((int[]) data.out(), Integer::sum);
      case SORT -> Arrays.parallelSort((int[]) data.out());
      default -> {}
    }
    return switch (this) {
      case SUM -> all.mapToDouble(i -> a[i]).sum();
      case DISTANCE -> all.mapToDouble(i -> (a[i] - b[i]) * (a[i] - b[i])).sum();
      case FILTER ->
          Arrays.stream((int[]) data.keys()).parallel().filter(x -> x > 0).toArray().length;
      case HISTOGRAM, SKEWED_HISTOGRAM -> {
        byte[] bytes = (byte[]) (this == HISTOGRAM ? data.uniform() : data.skewed());
        yield all.collect(
                () -> new long[256],
                (counts, i) -> counts[bytes[i] & 255]++,
                (counts, more) -> Arrays.setAll(counts, bin -> counts[bin] + more[bin]))[0];
      }
      case SCAN, SORT -> 0;
    };
  }
}
