package dev.kiln.internal.probe;

import java.util.function.LongSupplier;

/**
 * The time limit for one step of a child. On an overloaded machine a healthy driver is slow, so a
 * child that is still computing, and has had less than half of the limit in processor time, gets up
 * to three times as long. One that is blocked, or spins on an idle machine, does not.
 */
final class Deadline {
  private static final int SLICES = 5;
  private static final int MOST_SLICES = 3 * SLICES;

  /** A child computes if it gets this part of a processor; a waiting JVM takes far less. */
  private static final int LEAST_SHARE = 32;

  private final LongSupplier processorNanos;
  private final long limit;
  private final long start;
  private final long usedAtStart;
  private long usedAtSlice;
  private int slices;

  Deadline(long now, long limit, LongSupplier processorNanos) {
    this.processorNanos = processorNanos;
    this.limit = limit;
    this.start = now;
    this.usedAtStart = processorNanos.getAsLong();
    this.usedAtSlice = usedAtStart;
  }

  /** Ask several times in each fifth of the limit. */
  boolean hasPassed(long now) {
    long slice = limit / SLICES;
    if (now - start < (slices + 1) * slice) {
      return false;
    }
    long used = processorNanos.getAsLong();
    boolean starved = used - usedAtSlice > slice / LEAST_SHARE && used - usedAtStart < limit / 2;
    usedAtSlice = used;
    slices++;
    return slices >= (starved ? MOST_SLICES : SLICES);
  }
}
