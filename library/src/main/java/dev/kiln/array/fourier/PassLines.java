package dev.kiln.array.fourier;

import dev.kiln.parallel.code.Pinned;
import org.jspecify.annotations.Nullable;

/**
 * Where the lines of a {@link RadixPass} are read and written.
 *
 * @param length the points of each
 * @param inner from one point of the axis to the next
 * @param read between the points of a line in {@code from}
 * @param write the same in {@code to}: {@code inner} times the earlier radices
 * @param turns the roots for this radix times the earlier ones, if there are any
 * @param divisor of each result
 */
record PassLines(
    Samples from,
    Samples to,
    int length,
    long count,
    Step inner,
    Step read,
    Step write,
    @Nullable Roots turns,
    int divisor) {
  /** A number of elements. A kernel is built to know whether it is 1. */
  record Step(long given, boolean isGivenOne) {
    static Step of(long elements) {
      return new Step(elements, elements == 1);
    }

    boolean isOne() {
      return Pinned.of(isGivenOne);
    }

    long elements() {
      return isOne() ? 1 : given;
    }
  }

  /** One of them. Its points are read from one array, and written to the other. */
  record Line(PassLines all, long source, long target, long turn, double scale) implements Points {
    @Override
    public Complex get(int index) {
      Complex point = all.from.get(source + index * all.read.elements());
      Roots turns = all.turns;
      return turns == null ? point : point.times(turns.power(index * turn));
    }

    @Override
    public void set(int index, Complex value) {
      all.to.set(target + index * all.write.elements(), value.times(scale));
    }
  }

  Line get(long number) {
    return get(number, 1, 0);
  }

  /** A line of one of the runs of a width. Its place is a plain sum, which lanes can follow. */
  Line get(long run, long width, int later) {
    long turn = run * width % write.elements() / inner.elements() + (inner.isOne() ? later : 0);
    return new Line(
        this,
        startOf(run, width, later, read),
        startOf(run, width, later, write),
        turns == null ? 0 : turn,
        to.precision().reciprocal(divisor));
  }

  /** How many lines make a run, in which all are evenly spaced. */
  long runWidth() {
    return !inner.isOne()
        ? inner.given
        : !write.isOne() ? write.given : !read.isOne() ? read.given : count;
  }

  private long startOf(long run, long width, int later, Step step) {
    int points = Pinned.of(length);
    if (step.isOne()) {
      return (run * width + later) * points;
    }
    long runs = step.given / width;
    return run / runs * step.given * points + run % runs * width + later;
  }
}
