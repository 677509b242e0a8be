package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;
import dev.kiln.parallel.Parallel;

/** A pass on a CPU's driver. Each index has a line, and neighbours are the lanes of a vector. */
record LanePass(Parallel parallel, Precision precision) implements RadixPass {
  /** The bytes of points for one index, which is all that a kernel may have. */
  private static final int MOST_BYTES = 8 << 10;

  private static final int LANES = 16;

  @Override
  public int greatestRadix(int length, long inner) {
    int points = MOST_BYTES / (2 * precision.bytes());
    // A rest needs two more points for its sums.
    return Integer.bitCount(length) == 1 ? points : points - 2;
  }

  @Override
  public void run(PassLines lines, Radix radix) {
    long width = lines.runWidth();
    if (width >= LANES && lines.count() <= Integer.MAX_VALUE) {
      parallel.forEach(
          (int) width,
          (int) (lines.count() / width),
          (x, y) -> transform(lines.get(y, width, x), radix));
    } else {
      parallel.forEachLong(lines.count(), line -> transform(lines.get(line), radix));
    }
  }

  private void transform(Points line, Radix radix) {
    var rounds = new Rounds(radix.pinned(), precision, false);
    Points fast = Points.zeros(precision, rounds.room());
    rounds.run((_, tasks, task) -> {
      for (int i = 0; i < tasks; i++) {
        task.run(i, line, fast);
      }
    });
  }
}
