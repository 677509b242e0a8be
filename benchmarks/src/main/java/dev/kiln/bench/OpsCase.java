package dev.kiln.bench;

import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.UCHAR;

import dev.kiln.ops.Ops;
import dev.kiln.ops.Reduction;
import dev.kiln.ops.Sort;
import dev.kiln.ops.Transform;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The operations that are timed. Each gives a sample of its result, on which all contenders must
 * agree: the sum, the position, the number kept, the count in bin 0, or one element.
 */
enum OpsCase {
  SUM("sum, float", 4),
  DISTANCE("sum of (a-b)^2", 8),
  SCAN("scan, int", 8),
  FILTER("filter, int, half kept", 6),
  HISTOGRAM("byte histogram", 1),
  SKEWED_HISTOGRAM("byte histogram, skewed", 1),
  SORT("sort, int", 8),
  MAP("map, int", 8),
  ARG_MAX("position of the greatest, float", 4),
  FLOAT_SCAN("scan, float", 8),
  FLOAT_HISTOGRAM("float histogram, 256 bins", 4),
  SORT_PAIRS("sort, pairs of ints", 16),
  GATHER("gather, int", 12),
  SCATTER("scatter, int", 12);

  private static final Reduction<Number> SUMMING = Ops.of(FLOAT).sum();
  private static final Reduction<Number> MEASURING =
      Ops.zip(FLOAT, FLOAT, (a, b) -> a.minus(b).squared()).sum();
  private static final Transform<int[]> SCANNING = Ops.of(INT).scan();
  private static final Transform<int[]> FILTERING =
      Ops.of(INT).filter(x -> x.greaterThan(0)).collect();
  private static final Reduction<long[]> COUNTING = Ops.of(UCHAR).histogram(256);
  private static final Sort SORTING = Ops.sort(INT);
  private static final Transform<int[]> MAPPING =
      Ops.of(INT).map(x -> x.times(3).plus(1)).collect();
  private static final Reduction<Long> FINDING = Ops.of(FLOAT).argMax();
  private static final Transform<float[]> FLOAT_SCANNING = Ops.of(FLOAT).scan();
  private static final Reduction<long[]> BINNING = Ops.of(FLOAT).histogram(256, 0, 1.1);
  private static final Sort PAIR_SORTING = Ops.sort(INT, INT);
  private static final Transform<int[]> GATHERING = Ops.of(INT).gather(INT).collect();
  private static final Transform<int[]> SCATTERING = Ops.of(INT).scatter(INT);

  final String title;

  /** The least memory traffic for each element. */
  final int bytes;

  OpsCase(String title, int bytes) {
    this.title = title;
    this.bytes = bytes;
  }

  /** Only CUB is a peer for the cases after the sort. */
  static Set<OpsCase> all(boolean withCub) {
    return withCub ? EnumSet.allOf(OpsCase.class) : EnumSet.range(SUM, SORT);
  }

  /** Gives a case that works in place its fresh inputs. The JDK's scan is one. */
  void prepare(OpsData data) {
    if (this == SORT_PAIRS) {
      data.copy(data.keys(), data.spare());
      data.copy(data.places(), data.out());
    } else if (this == SORT || this == SCATTER || (this == SCAN && data.context() == null)) {
      data.copy(data.keys(), data.out());
    }
  }

  boolean fillsOut() {
    return EnumSet.of(SCAN, SORT, MAP, SORT_PAIRS, GATHER, SCATTER).contains(this);
  }

  /** Whether the sample depends on the order of floating additions. */
  boolean rounds() {
    return this == SUM || this == DISTANCE || this == FLOAT_SCAN;
  }

  double sample(OpsData data, double result) {
    int middle = data.length() / 2;
    return switch (this) {
      case FLOAT_SCAN -> OpsData.at(data.sums(), middle);
      case SCATTER -> OpsData.at(data.out(), (int) OpsData.at(data.places(), middle));
      default -> fillsOut() ? OpsData.at(data.out(), middle) : result;
    };
  }

  double withKiln(OpsData data) {
    return switch (this) {
      case SUM -> data.on(SUMMING).apply(data.a()).doubleValue();
      case DISTANCE -> data.on(MEASURING).apply(data.a(), data.b()).doubleValue();
      case SCAN ->
          data.on(SCANNING).into(data.out(), data.context() == null ? data.out() : data.keys());
      case FILTER -> data.on(FILTERING).into(data.out(), data.keys());
      case HISTOGRAM -> data.on(COUNTING).apply(data.uniform())[0];
      case SKEWED_HISTOGRAM -> data.on(COUNTING).apply(data.skewed())[0];
      case SORT -> {
        data.on(SORTING).apply(data.out());
        yield 0;
      }
      case MAP -> data.on(MAPPING).into(data.out(), data.keys());
      case ARG_MAX -> data.on(FINDING).apply(data.a()).doubleValue();
      case FLOAT_SCAN -> data.on(FLOAT_SCANNING).into(data.sums(), data.a());
      case FLOAT_HISTOGRAM -> data.on(BINNING).apply(data.a())[0];
      case SORT_PAIRS -> {
        data.on(PAIR_SORTING).apply(data.spare(), data.out());
        yield 0;
      }
      case GATHER -> data.on(GATHERING).into(data.out(), data.places(), data.keys());
      case SCATTER -> data.on(SCATTERING).into(data.out(), data.keys(), data.places());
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
      default -> throw new IllegalStateException("the JDK is no peer for " + title);
    };
  }
}
