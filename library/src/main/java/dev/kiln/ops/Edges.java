package dev.kiln.ops;

import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Node;
import dev.kiln.internal.ir.Operator;
import dev.kiln.ops.tree.KeyOrder;
import dev.kiln.ops.tree.OpsOperator;
import dev.kiln.ops.work.Data;
import java.util.List;
import java.util.Objects;

/**
 * A range cut into equal bins, at the very edges that {@code numpy.histogram} has.
 *
 * <p>No arithmetic in the values' own type finds the right bin for all of them, and a device may
 * have no doubles. So arithmetic only guesses, and a search in a table of the edges decides. The
 * guess never falls as the value rises, so its errors at the ends of each bin bound all others.
 * They tell how long the search must be: one comparison, unless bins are a few floats wide.
 *
 * <p>The search compares {@linkplain KeyOrder#rank ranks}, which are exact even on a device that
 * takes denormals for 0. It also finds what is in no bin, with NaN below the first.
 */
final class Edges {
  private final Kind kind;
  private final int bins;
  private final double low;
  private final double scale;

  /** The rank at which each bin starts, and then the first above the range. */
  private final Data.Host starts;

  /** The least and the greatest that a bin exceeds its guess by. */
  private int leastError = -1;

  private int greatestError;

  Edges(Kind kind, int bins, double from, double to) {
    this.kind = kind;
    this.bins = bins;
    double first = from == to ? from - 0.5 : from;
    double last = from == to ? to + 0.5 : to;
    double step = (last - first) / bins;
    low = round(first);
    scale = round(Math.min(1 / step, kind == Kind.FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE));
    starts = Data.allocate(kind.unsigned(), bins + 1L);
    double start = low;
    for (int bin = 0; bin < bins; bin++) {
      double end = round(bin == bins - 1 ? last : (bin + 1) * step + first);
      if (!(start < end && Double.isFinite(start) && Double.isFinite(end) && scale > 0)) {
        throw new IllegalArgumentException(
            "a %s cannot cut %s to %s into %d bins".formatted(kind, from, to, bins));
      }
      starts.kind().set(starts.memory(), bin, rank(start == 0 ? -0.0 : start));
      greatestError = Math.max(greatestError, bin - guess(start));
      leastError = Math.min(leastError, bin - guess(end));
      start = end;
    }
    starts.kind().set(starts.memory(), bins, rank(start == 0 ? 0.0 : start) + 1);
    greatestError = Math.max(greatestError, bins - guess(start));
  }

  /** What {@link #binOf} searches. */
  Signature.OwnTable table() {
    return new Signature.OwnTable(starts.kind(), Objects.requireNonNull(starts.array()));
  }

  /** Rounding a double's sum or product of floats gives what float arithmetic does. */
  private double round(double value) {
    return kind == Kind.FLOAT ? (float) value : value;
  }

  private long rank(double value) {
    long bits =
        kind == Kind.FLOAT
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value);
    return bits < 0 ? ~bits : bits | 1L << (kind.bits() - 1);
  }

  /** The nearest edge. */
  private int guess(double value) {
    return Math.min(bins, (int) round(round(round(value - low) * scale) + 0.5));
  }

  private Node guess(Node value) {
    return value
        .apply(Operator.SUBTRACT, number(low))
        .apply(Operator.MULTIPLY, number(scale))
        .apply(Operator.ADD, number(0.5))
        .to(Kind.INT)
        .apply(Operator.MIN, bins);
  }

  /** A value's bin, or an {@code int} that is none, where the table is the input at this slot. */
  Node binOf(Node value, int slot) {
    Node rank = KeyOrder.rank(value, false);
    boolean isOneStep = leastError == -1 && greatestError == 0;
    Node bin =
        guess(value)
            .apply(Operator.MAX, integer(-1 - leastError))
            .apply(Operator.ADD, integer(leastError));
    for (int stride = Integer.highestOneBit(greatestError - leastError); stride > 0; stride /= 2) {
      // In the usual case this is the guess itself, which is in the table already.
      Node further = bin.apply(Operator.ADD, stride);
      further = isOneStep ? further : further.apply(Operator.MIN, bins);
      List<Node> at = List.of(further.to(Kind.UINT).to(Kind.ULONG));
      Node start = new Node(OpsOperator.LOOKUP, starts.kind(), at, slot, OpsOperator.INSIDE);
      Node reached = start.compare(Operator.AT_MOST, rank);
      bin = bin.apply(Operator.ADD, reached.choose(integer(stride), integer(0)));
    }
    return bin;
  }

  private Node number(double value) {
    return OpsOperator.NUMBER.leaf(kind, Double.doubleToRawLongBits(value));
  }

  private static Node integer(int value) {
    return Node.constant(Kind.INT, value);
  }
}
