package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.NdArray;
import java.util.Arrays;
import java.util.List;

/**
 * Sums and extremes for each label. All are integers, so the order of the atomic updates does not
 * change a bit of them.
 *
 * <p>Intensities of up to 16 bits are summed as they are. Others take two passes. The first finds a
 * label's extremes. The second scales its values so that the largest has 62 bits, more than a
 * double has, and sums the upper and lower halves apart.
 */
final class Tally {
  static final int FIELDS = 8;

  private static final int AREA = 0;
  private static final int SUM_Z = 1;
  private static final int SUM_Y = 2;
  private static final int SUM_X = 3;
  private static final int SUM = 4;
  private static final int UPPER_SUM = 5;
  private static final int MIN = 6;

  /** The complement of the greatest, so that both extremes only fall. */
  private static final int NOT_MAX = 7;

  /** The pixels of one index: down a column on a GPU, and else along a row. */
  private static final int DOWN = 32;

  private static final int ALONG = 512;

  /** A GPU's copies of the table have up to this many fields in all. */
  private static final int SPREAD = 1 << 21;

  private static final int MOST_COPIES = 32;

  private static final int FRACTION_BITS = 52;

  private enum Sweep {
    WHOLE,
    EXTREMES,
    SCALED
  }

  private final long[] table;
  private final boolean isWhole;

  /** The bits in each half of a scaled value. */
  private final int half;

  private Tally(long[] table, boolean isWhole, int half) {
    this.table = table;
    this.isWhole = isWhole;
    this.half = half;
  }

  /** Areas and positions alone. */
  static Tally of(Labelled objects) {
    NdArray labels = objects.labels();
    return of(objects, labels.newZeros(Type.USHORT, 1).broadcastTo(labels.shape()));
  }

  /** Tallies the pixels of a picture by their labels. */
  static Tally of(Labelled objects, NdArray picture) {
    Voxels voxels = Voxels.of(objects.labels());
    if (!voxels.equals(Voxels.of(picture))) {
      throw new IllegalArgumentException(
          "the labels have the shape %s, but the picture %s"
              .formatted(Arrays.toString(voxels.shape()), Arrays.toString(picture.shape())));
    }
    int length = (objects.count() + 1) * FIELDS;
    long bytes = Math.max(Integer.BYTES, picture.type().byteSize()) * picture.size();
    NdArray placed =
        Stacks.withRoom(objects.labels(), 2, Math.max((long) length * Long.BYTES, bytes));
    NdArray labels = Stacks.as(Type.INT, placed);
    NdArray values = Stacks.of(picture.beside(labels));
    int copies = Stacks.isOnGpu(labels) ? Math.clamp(SPREAD / length, 1, MOST_COPIES) : 1;
    NdArray table = labels.newUninitialized(Type.LONG, (long) length * copies);
    var totals = new Slots(table);
    table.parallel().forEach(length * copies, i -> totals.setLong(i, start(i)));
    boolean isWhole =
        !picture.type().scalar().isFloating() && picture.type().byteSize() <= Short.BYTES;
    int half = Math.min(31, Long.numberOfLeadingZeros(voxels.size()) - 1);
    for (Sweep sweep : isWhole ? List.of(Sweep.WHOLE) : List.of(Sweep.EXTREMES, Sweep.SCALED)) {
      walk(sweep, labels, values, new Copies(totals, length, copies), half);
      if (copies > 1) {
        table.parallel().forEach(length, new Copies(totals, length, copies)::gather);
      }
    }
    long[] found =
        table.data() instanceof long[] own ? own : table.slice(0, 0, length).toArray(Type.LONG);
    Stacks.release(table);
    return new Tally(length == found.length ? found : Arrays.copyOf(found, length), isWhole, half);
  }

  private static long start(int position) {
    return position % FIELDS >= MIN ? Long.MAX_VALUE : 0;
  }

  /** Tables that lie one after another, so that a GPU's threads do not all queue for one label. */
  private record Copies(Slots totals, int length, int count) {
    /** Moves all of a field into the first table. */
    void gather(int position) {
      long total = totals.getLong(position);
      for (int copy = 1; copy < count; copy++) {
        long part = totals.getLong(copy * length + position);
        total = position % FIELDS >= MIN ? Math.min(total, part) : total + part;
        totals.setLong(copy * length + position, start(position));
      }
      totals.setLong(position, total);
    }
  }

  /** Each index walks a stretch, and updates a table only when it comes to another label. */
  private static void walk(Sweep pass, NdArray labels, NdArray stack, Copies tables, int half) {
    boolean down = Stacks.isOnGpu(labels);
    Voxels voxels = Voxels.of(stack);
    var keys = new Slots(labels);
    Cells values = stack.transpose(0, down ? 2 : 1, down ? 1 : 2).cells();
    Slots table = tables.totals;
    int width = voxels.width();
    int length = down ? voxels.height() : width;
    int span = down ? DOWN : ALONG;
    int parts = Math.ceilDiv(length, span);
    long step = down ? width : 1;
    labels
        .parallel()
        .forEach(
            down ? width : parts,
            down ? parts : voxels.height(),
            voxels.depth(),
            (u, v, z) -> {
              int line = down ? u : v;
              int at = (down ? v : u) * span;
              int end = Math.min(at + span, length);
              long first = (long) z * voxels.height() * width + (down ? u : (long) v * width);
              int label = 0;
              double scale = 0;
              int area = 0;
              long places = 0;
              long sum = 0;
              long upperSum = 0;
              long min = 0;
              long max = 0;
              // One more turn ends the last label. All threads of a GPU stay in the same row.
              for (; at <= end; at++) {
                if (!down) {
                  at = keys.skipZeros(first, at, end);
                }
                int key = at < end ? keys.get(first + at * step) : -1;
                if (key == 0) {
                  continue;
                }
                if (key != label && label != 0) {
                  int row = line % tables.count * tables.length + label * FIELDS;
                  table.addLong(row + SUM, sum);
                  table.addLong(row + UPPER_SUM, upperSum);
                  if (pass != Sweep.SCALED) {
                    table.addLong(row + AREA, area);
                    table.addLong(row + SUM_Z, (long) area * z);
                    table.addLong(row + (down ? SUM_X : SUM_Y), (long) area * line);
                    table.addLong(row + (down ? SUM_Y : SUM_X), places);
                    table.lowerLong(row + MIN, min);
                    table.lowerLong(row + NOT_MAX, ~max);
                  }
                }
                if (at == end) {
                  break;
                }
                if (key != label) {
                  label = key;
                  area = 0;
                  places = 0;
                  sum = 0;
                  upperSum = 0;
                  min = Long.MAX_VALUE;
                  max = Long.MIN_VALUE;
                  if (pass == Sweep.SCALED) {
                    int row = label * FIELDS;
                    scale = scale(table.getLong(row + MIN), table.getLong(row + NOT_MAX), half);
                  }
                }
                if (pass == Sweep.SCALED) {
                  long scaled = (long) (values.getDouble(z, line, at) * scale);
                  upperSum += scaled >> half;
                  sum += scaled & ((1L << half) - 1);
                } else {
                  long value =
                      pass == Sweep.WHOLE
                          ? values.getInt(z, line, at)
                          : Ordering.ordered(
                              Double.doubleToLongBits(values.getDouble(z, line, at)));
                  area++;
                  places += at;
                  sum += pass == Sweep.WHOLE ? value : 0;
                  min = Math.min(min, value);
                  max = Math.max(max, value);
                }
              }
            });
  }

  /** The power of two that brings all of a label's values below 2 to the power of both halves. */
  private static double scale(long min, long notMax, int half) {
    long exponent = Math.max(min ^ (min >> 63), notMax ^ (notMax >> 63)) >> FRACTION_BITS;
    long biased = 2L * Double.MAX_EXPONENT + 2L * half - 1 - Math.max(exponent, Long.SIZE);
    return Double.longBitsToDouble(biased << FRACTION_BITS);
  }

  /** The greatest label. */
  int count() {
    return table.length / FIELDS - 1;
  }

  /** The number of a label's pixels. */
  long area(int label) {
    return field(label, AREA);
  }

  /** The mean index along the last so many axes. */
  double[] centroid(int label, int rank) {
    double[] centre = new double[rank];
    Arrays.setAll(
        centre, axis -> (double) field(label, SUM_X + 1 - rank + axis) / (double) area(label));
    return centre;
  }

  /** The least intensity. */
  double min(int label) {
    return Double.isNaN(max(label)) ? Double.NaN : intensity(field(label, MIN));
  }

  /** The greatest intensity. */
  double max(int label) {
    return area(label) == 0 ? Double.NaN : intensity(~field(label, NOT_MAX));
  }

  /** The mean intensity. */
  double mean(int label) {
    double area = (double) area(label);
    if (isWhole) {
      return (double) field(label, SUM) / area;
    }
    double min = min(label);
    double max = max(label);
    if (!Double.isFinite(min) || !Double.isFinite(max)) {
      return min + max;
    }
    // The carry moves up first, so that the halves of a sum near 0 cancel exactly.
    long lower = field(label, SUM);
    long upper = field(label, UPPER_SUM) + (lower >> half);
    double sum = Math.scalb((double) upper, half) + (double) (lower & ((1L << half) - 1));
    return Math.clamp(sum / area / scale(field(label, MIN), field(label, NOT_MAX), half), min, max);
  }

  private double intensity(long stored) {
    return isWhole ? (double) stored : Double.longBitsToDouble(Ordering.ordered(stored));
  }

  private long field(int label, int field) {
    return table[label * FIELDS + field];
  }
}
