package dev.kiln.imaging;

import java.util.Arrays;
import java.util.List;

/**
 * The samples that a pass takes along its axis: from {@code first} to {@code last} steps past the
 * voxel, with {@code gap} between all but the last two.
 */
record Window(int first, int last, int gap) {
  /** Up to this many taps, a second pass would cost more than it saves. */
  private static final int FEW_TAPS = 24;

  /** The number of samples in a box. */
  static double volume(int... sizes) {
    return Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b);
  }

  static Window centered(int size) {
    return new Window(-(size / 2), (size - 1) / 2, 1);
  }

  int taps() {
    return Math.ceilDiv(last - first, gap) + 1;
  }

  /** How many places lie from the first tap to the last. */
  int span() {
    return last - first + 1;
  }

  /**
   * The passes that find this window's extreme. A long window is a few short runs: one pass takes
   * the run at every place, and another joins them.
   */
  List<Window> asRuns() {
    int run = (int) Math.sqrt(span());
    return span() <= FEW_TAPS
        ? List.of(this)
        : List.of(new Window(first, first + run - 1, 1), new Window(0, span() - run, run));
  }

  int offset(int tap) {
    return Math.min(first + tap * gap, last);
  }
}
