package dev.kiln.pipeline;

import java.time.Duration;
import java.util.List;

/**
 * Where a pipeline's time went.
 *
 * @param items the items delivered
 * @param elapsed from the first item's submission to the last one's delivery
 * @param latency from the start of filling an item to the end of its delivery
 * @param steps the time spent on each step, over all items
 * @param bottleneck the track that was busy for the longest; empty before the first item
 */
public record Statistics(
    long items, Duration elapsed, Latency latency, List<Step> steps, String bottleneck) {
  /** Percentiles, each within 3%, and the exact maximum. */
  public record Latency(Duration median, Duration p90, Duration p99, Duration max) {}

  /**
   * A stage's kernels or Java code, one of its transfers, the filling or the consumer.
   *
   * @param name such as {@code blur} or {@code upload for blur}
   * @param track where it ran
   * @param busy its time, summed over the items
   */
  public record Step(String name, String track, Duration busy) {}

  /** The throughput. */
  public double itemsPerSecond() {
    return items == 0 ? 0 : items * 1e9 / elapsed.toNanos();
  }
}
