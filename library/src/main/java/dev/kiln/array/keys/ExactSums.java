package dev.kiln.array.keys;

import dev.kiln.Capabilities;
import dev.kiln.Scalar;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.Statistic;
import dev.kiln.array.memory.Stored;
import java.util.List;

/**
 * Counts and sums for many keys in any order, which a GPU adds to shared totals with no sort.
 *
 * <p>The totals are integers, so the order of the atomic additions changes no bit. A sum of floats
 * has a <em>digit</em> for every 8 powers of two, and a float goes whole into the one that fits it.
 * No digit overflows within 2^31 rows, and those that the data never meets stay out of the cache.
 * An index first adds up a run of rows that have one key, so sorted keys need few atomics.
 *
 * @param totals a long for each slot, each copy and each key
 * @param copies of all totals, which spread the additions when the keys are few
 */
record ExactSums(
    PlainNumbers keys,
    PlainNumbers values,
    int groups,
    int copies,
    boolean counts,
    boolean sums,
    Object totals) {
  private static final int COUNT = 0;

  /** The slot of a sum of integers, or of the lowest digit. */
  private static final int SUM = 1;

  /** They reach from the least float to the sum of a run of the greatest. */
  private static final int DIGITS = 33;

  /** The slots that count the runs whose sums are infinite. A NaN counts in both. */
  private static final int ABOVE = SUM + DIGITS;

  private static final int BELOW = ABOVE + 1;

  /** The power of two of the least float, and the bits of a mantissa below its first. */
  private static final int LEAST = -149;

  private static final int FRACTION = 23;

  /** An index takes so many packs of rows, and a team's packs lie side by side. */
  private static final int PACKS = 16;

  private static final int PACK = 4;
  private static final int TEAM = 32;

  /** With this many totals in use, additions seldom wait for each other. */
  private static final int SPREAD = 1 << 18;

  /**
   * Whether the device and the statistics allow it, and the totals are not larger than the rows.
   */
  static boolean suit(KeyedRows rows, List<Statistic> wanted) {
    if (!KeyedRows.isOnGpu(rows.values())) {
      return false;
    }
    Scalar scalar = rows.values().type().scalar();
    Capabilities device = rows.values().context().orElseThrow().device().capabilities();
    // A mean of longs must not wrap, as their sum does.
    boolean hasMeans = scalar.isFloating() || rows.values().type().byteSize(1) <= Integer.BYTES;
    boolean fits =
        rows.length() < 1L << 31 && (long) slots(scalar) * rows.groups() <= rows.length();
    return fits
        && rows.columns() == 1
        && device.has("cl_khr_int64_base_atomics")
        && wanted.stream()
            .allMatch(one ->
                switch (one) {
                  case COUNT -> true;
                  case SUM -> scalar != Scalar.DOUBLE;
                  case MEAN -> scalar != Scalar.DOUBLE && hasMeans;
                  default -> false;
                });
  }

  private static int slots(Scalar scalar) {
    return scalar.isFloating() ? BELOW + 1 : SUM + 1;
  }

  /** Adds all rows to the tallies of a plan that has one part. */
  static void addUp(
      NdArray place, TallyPlan plan, PlainNumbers values, List<Statistic> wanted, Tallies tallies) {
    int groups = plan.groups();
    long length = plan.length();
    long size = (long) slots(values.scalar()) * groups;
    int copies = Integer.highestOneBit(Math.clamp(length / size, 1, Math.max(1, SPREAD / groups)));
    var sums =
        new ExactSums(
            plan.keys(),
            values,
            groups,
            copies,
            wanted.stream().anyMatch(one -> one != Statistic.SUM),
            wanted.stream().anyMatch(one -> one != Statistic.COUNT),
            place.newZeros(Type.LONG, size * copies).data());
    long indices = length / (TEAM * PACKS * PACK) * TEAM;
    long done = indices * PACKS * PACK;
    if (indices > 0) {
      place.parallel().forEachLong(indices, i -> sums.addPacks(i));
    }
    if (done < length) {
      place.parallel().forEachLong(length - done, i -> sums.addRow(done + i));
    }
    place.parallel().forEach(groups, key -> sums.hand(key, tallies, plan.tally(0, key, 0)));
  }

  private void addPacks(long index) {
    long first = ((index >> 5) * (TEAM * PACKS) + (index & (TEAM - 1))) * PACK;
    var run = new Run(this, index);
    for (int pack = 0; pack < PACKS; pack++) {
      // No load may pass an atomic, so all come first.
      long row = first + (long) pack * (TEAM * PACK);
      Row a = row(row);
      Row b = row(row + 1);
      Row c = row(row + 2);
      Row d = row(row + 3);
      run.add(a);
      run.add(b);
      run.add(c);
      run.add(d);
    }
    run.end();
  }

  private void addRow(long row) {
    var run = new Run(this, row);
    run.add(row(row));
    run.end();
  }

  private record Row(long position, long key, long whole, double real) {}

  private Row row(long at) {
    return values.isFloating()
        ? new Row(at, keys.whole(at), 0, values.real(at))
        : new Row(at, keys.whole(at), values.whole(at), 0);
  }

  /** The latest rows of an index that have one key. */
  private static final class Run {
    private final ExactSums all;
    private final int copy;
    private int key;
    private int count;
    private long whole;
    private double real;

    Run(ExactSums all, long index) {
      this.all = all;
      copy = (int) index & (all.copies - 1);
    }

    void add(Row row) {
      if (row.key != key) {
        Stretch.checkKey(row.key, row.position, all.groups);
        end();
        key = (int) row.key;
        count = 0;
        whole = 0;
        real = 0;
      }
      count++;
      whole += row.whole;
      real += row.real;
    }

    void end() {
      if (all.counts) {
        addTo(COUNT, count);
      }
      if (all.sums && !all.values.isFloating()) {
        addTo(SUM, whole);
      } else if (all.sums && Double.isFinite(real)) {
        // A sum of floats is a multiple of the least, so its pieces end.
        for (double left = real; left != 0; ) {
          int power =
              ((int) (Double.doubleToRawLongBits(left) >> 52) & 0x7FF) - Double.MAX_EXPONENT;
          int digit = Math.max(0, power - FRACTION - LEAST) >> 3;
          int piece = (int) (left * twoTo(-LEAST - 8 * digit));
          addTo(SUM + digit, piece);
          left -= piece * twoTo(LEAST + 8 * digit);
        }
      } else if (all.sums) {
        addTo(ABOVE, real < 0 ? 0 : 1);
        addTo(BELOW, real > 0 ? 0 : 1);
      }
    }

    private void addTo(int slot, long amount) {
      if (amount != 0) {
        Stored.addLong(all.totals, all.at(slot, copy, key), amount);
      }
    }
  }

  private void hand(int key, Tallies tallies, long tally) {
    long whole = total(SUM, key);
    double real = (double) whole;
    if (values.isFloating()) {
      real = total(ABOVE, key) > 0 ? Double.POSITIVE_INFINITY : 0;
      real += total(BELOW, key) > 0 ? Double.NEGATIVE_INFINITY : 0;
      for (int digit = DIGITS - 1; digit >= 0; digit--) {
        real += (double) total(SUM + digit, key) * twoTo(LEAST + 8 * digit);
      }
    }
    tallies.addSums(tally, total(COUNT, key), whole, real);
  }

  private long total(int slot, int key) {
    long total = 0;
    for (int copy = 0; copy < copies; copy++) {
      total += Stored.getLong(totals, at(slot, copy, key));
    }
    return total;
  }

  /** There are no more totals than rows, so an int holds their number. */
  private int at(int slot, int copy, int key) {
    return (slot * copies + copy) * groups + key;
  }

  private static double twoTo(int power) {
    return Double.longBitsToDouble((long) (power + Double.MAX_EXPONENT) << 52);
  }
}
