package dev.kiln.array.keys;

import dev.kiln.array.Statistic;
import dev.kiln.array.memory.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of running statistics, for kernels. A tally is a few longs that start as zeros, and is
 * named by the position of its first. Doubles are held as their bits.
 *
 * <p>Each field has a loop of its own over rows that are in the cache. One loop for all would be
 * too large for the JIT to inline, once a program has used them all.
 */
final class Tallies {
  private final Object table;
  private final Fields at;
  private final PlainNumbers values;

  /**
   * Where each field lies in a tally, or -1 if no statistic needs it.
   *
   * @param mean a count and a sum of doubles
   * @param spread a count, Welford's mean, and his sum of squared distances
   * @param least the inverted rank of the least value, and its position plus 1
   * @param most the same for the greatest, with its plain rank
   * @param width the longs in a tally
   */
  record Fields(int count, int sum, int mean, int spread, int least, int most, int width) {
    static Fields of(List<Statistic> wanted) {
      int[] sizes = {1, 1, 2, 3, 2, 2};
      int[] at = {-1, -1, -1, -1, -1, -1};
      int width = 0;
      for (Statistic statistic : wanted) {
        int field =
            switch (statistic) {
              case COUNT -> 0;
              case SUM -> 1;
              case MEAN -> 2;
              case VARIANCE -> 3;
              case MIN, ARG_MIN -> 4;
              case MAX, ARG_MAX -> 5;
            };
        if (at[field] < 0) {
          at[field] = width;
          width += sizes[field];
        }
      }
      return new Fields(at[0], at[1], at[2], at[3], at[4], at[5], width);
    }
  }

  Tallies(Object table, Fields fields, PlainNumbers values) {
    this.table = table;
    this.values = values;
    at = fields;
  }

  /** Takes in rows. A scan, which has one field, also writes the state after each. */
  void add(Stretch rows, @Nullable Readout running) {
    if (at.count >= 0) {
      addCounts(rows, running);
    }
    if (at.sum >= 0 && values.isFloating()) {
      addRealSums(rows, running == null ? null : running.out());
    } else if (at.sum >= 0) {
      addWholeSums(rows, running == null ? null : running.out());
    }
    if (at.mean >= 0) {
      addMeans(rows, running);
    }
    if (at.spread >= 0) {
      addSpreads(rows, running);
    }
    if (at.least >= 0) {
      addExtremes(rows, at.least, -1, running);
    }
    if (at.most >= 0) {
      addExtremes(rows, at.most, 0, running);
    }
  }

  private void addCounts(Stretch rows, @Nullable Readout running) {
    for (long row = rows.from(); row < rows.to(); row++) {
      long tally = rows.tally(row);
      addWhole(tally + at.count, 1);
      note(running, rows, row, tally);
    }
  }

  /** The sum stays in a register while the key repeats, since each addition waits for the last. */
  private void addRealSums(Stretch rows, @Nullable Object running) {
    long held = rows.tally(rows.from()) + at.sum;
    double sum = real(held);
    for (long row = rows.from(); row < rows.to(); row++) {
      long field = rows.tally(row) + at.sum;
      if (field != held) {
        setReal(held, sum);
        held = field;
        sum = real(field);
      }
      sum += values.real(rows.element(row));
      if (running != null) {
        Stored.setDouble(running, rows.element(row), sum);
      }
    }
    setReal(held, sum);
  }

  private void addWholeSums(Stretch rows, @Nullable Object running) {
    for (long row = rows.from(); row < rows.to(); row++) {
      long field = rows.tally(row) + at.sum;
      addWhole(field, values.whole(rows.element(row)));
      if (running != null) {
        Stored.setLong(running, rows.element(row), whole(field));
      }
    }
  }

  private void addMeans(Stretch rows, @Nullable Readout running) {
    for (long row = rows.from(); row < rows.to(); row++) {
      long tally = rows.tally(row);
      addWhole(tally + at.mean, 1);
      addReal(tally + at.mean + 1, values.real(rows.element(row)));
      note(running, rows, row, tally);
    }
  }

  private void addSpreads(Stretch rows, @Nullable Readout running) {
    for (long row = rows.from(); row < rows.to(); row++) {
      long tally = rows.tally(row);
      joinSpread(tally + at.spread, 1, values.real(rows.element(row)), 0);
      note(running, rows, row, tally);
    }
  }

  private void addExtremes(Stretch rows, int field, long inversion, @Nullable Readout running) {
    for (long row = rows.from(); row < rows.to(); row++) {
      long tally = rows.tally(row);
      long rank = values.rank(rows.element(row));
      boolean isNaN = rank == PlainNumbers.NAN && values.isFloating();
      offer(tally + field, isNaN ? rank : rank ^ inversion, rows.plan().position(row) + 1);
      note(running, rows, row, tally);
    }
  }

  private void note(@Nullable Readout running, Stretch rows, long row, long tally) {
    if (running != null) {
      running.write(rows.element(row), rows.column(), this, tally);
    }
  }

  /** Takes in some rows' count and sum. That of integers is given in both forms. */
  void addSums(long tally, long count, long whole, double real) {
    if (at.count >= 0) {
      addWhole(tally + at.count, count);
    }
    if (at.sum >= 0 && values.isFloating()) {
      addReal(tally + at.sum, real);
    } else if (at.sum >= 0) {
      addWhole(tally + at.sum, whole);
    }
    if (at.mean >= 0) {
      addWhole(tally + at.mean, count);
      addReal(tally + at.mean + 1, real);
    }
  }

  /** Takes in all that another tally has. */
  void join(long tally, long other) {
    if (at.count >= 0) {
      addWhole(tally + at.count, count(other));
    }
    if (at.sum >= 0 && values.isFloating()) {
      addReal(tally + at.sum, realSum(other));
    } else if (at.sum >= 0) {
      addWhole(tally + at.sum, wholeSum(other));
    }
    if (at.mean >= 0) {
      addWhole(tally + at.mean, whole(other + at.mean));
      addReal(tally + at.mean + 1, real(other + at.mean + 1));
    }
    if (at.spread >= 0 && whole(other + at.spread) > 0) {
      long field = other + at.spread;
      joinSpread(tally + at.spread, whole(field), real(field + 1), real(field + 2));
    }
    if (at.least >= 0 && position(other, true) >= 0) {
      offer(tally + at.least, whole(other + at.least), whole(other + at.least + 1));
    }
    if (at.most >= 0 && position(other, false) >= 0) {
      offer(tally + at.most, whole(other + at.most), whole(other + at.most + 1));
    }
  }

  /** Chan's rule, which sees only distances from the means and so survives a large offset. */
  private void joinSpread(long field, long count, double mean, double squares) {
    long before = whole(field);
    double distance = mean - real(field + 1);
    double shift = distance * ((double) count / (double) (before + count));
    addWhole(field, count);
    addReal(field + 1, shift);
    addReal(field + 2, squares + (double) before * shift * distance);
  }

  private void offer(long field, long rank, long place) {
    long best = whole(field);
    long bestPlace = whole(field + 1);
    if (rank > best || bestPlace == 0 || (rank == best && place < bestPlace)) {
      Stored.setLong(table, field, rank);
      Stored.setLong(table, field + 1, place);
    }
  }

  long count(long tally) {
    return whole(tally + at.count);
  }

  long wholeSum(long tally) {
    return whole(tally + at.sum);
  }

  double realSum(long tally) {
    return real(tally + at.sum);
  }

  double mean(long tally) {
    return real(tally + at.mean + 1) / (double) whole(tally + at.mean);
  }

  double variance(long tally) {
    return real(tally + at.spread + 2) / (double) whole(tally + at.spread);
  }

  /** The position of the least or greatest, or -1. */
  long position(long tally, boolean ofLeast) {
    return whole(tally + (ofLeast ? at.least : at.most) + 1) - 1;
  }

  private long whole(long field) {
    return Stored.getLong(table, field);
  }

  private double real(long field) {
    return Double.longBitsToDouble(whole(field));
  }

  private void addWhole(long field, long value) {
    Stored.setLong(table, field, whole(field) + value);
  }

  private void addReal(long field, double value) {
    setReal(field, real(field) + value);
  }

  private void setReal(long field, double value) {
    Stored.setLong(table, field, Double.doubleToRawLongBits(value));
  }
}
