package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;

/**
 * The words from one to another, both included, that an integer or a condition may have. They are
 * ordered as signed numbers, whatever the kind.
 */
public record Interval(long low, long high) {
  public static final Interval EMPTY = new Interval(Long.MAX_VALUE, Long.MIN_VALUE);
  private static final Interval ANY = new Interval(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final Interval EITHER = new Interval(0, 1);

  public static Interval at(long word) {
    return new Interval(word, word);
  }

  /** All that a kind can hold. */
  static Interval of(Kind kind) {
    if (kind == Kind.BOOL) {
      return EITHER;
    }
    return kind.isFloating() || kind == Kind.ULONG
        ? ANY
        : new Interval(kind.least(), kind.greatest());
  }

  /**
   * What an operator gives for integers. With one operand, {@code a} and {@code b} are the same.
   */
  static Interval of(Operator operator, Kind kind, Kind operandKind, Interval a, Interval b) {
    Interval all = of(kind);
    if (operandKind == Kind.ULONG && (a.low < 0 || b.low < 0) && operator != Operator.CONVERT) {
      int count = (int) b.low & 63;
      boolean shifts = operator == Operator.SHIFT_RIGHT && b.isPoint() && count > 0;
      return !shifts ? all : a.isPoint() ? at(a.low >>> count) : new Interval(0, -1L >>> count);
    }
    try {
      Interval exact = unwrapped(operator, kind, a, b);
      return all.contains(exact) ? exact : exact.isPoint() ? at(kind.wrap(exact.low)) : all;
    } catch (ArithmeticException overflow) {
      return all;
    }
  }

  static boolean mayWrap(Operator operator, Kind kind, Interval a, Interval b) {
    try {
      return !of(kind).contains(unwrapped(operator, kind, a, b));
    } catch (ArithmeticException overflow) {
      return true;
    }
  }

  private static Interval unwrapped(Operator operator, Kind kind, Interval a, Interval b) {
    boolean points = a.isPoint() && b.isPoint();
    int count = (int) b.low & (kind.bits() - 1);
    return switch (operator) {
      case CONVERT -> a;
      case ADD -> new Interval(Math.addExact(a.low, b.low), Math.addExact(a.high, b.high));
      case SUBTRACT -> a.minus(b);
      case NEGATE -> at(0).minus(a);
      case ABS -> a.low >= 0 ? a : new Interval(0, a.hull(at(0).minus(a)).high);
      case MULTIPLY -> a.times(b.low).hull(a.times(b.high));
      case DIVIDE -> b.low > 0 ? a.over(b.low).hull(a.over(b.high)) : ANY;
      case REMAINDER -> b.low <= 0 ? ANY : points ? at(a.low % b.low) : a.remainder(b.high);
      case MIN -> new Interval(Math.min(a.low, b.low), Math.min(a.high, b.high));
      case MAX -> new Interval(Math.max(a.low, b.low), Math.max(a.high, b.high));
      case AND -> points ? at(a.low & b.low) : a.masking().meet(b.masking());
      case OR -> points ? at(a.low | b.low) : a.hull(b).filled();
      case XOR -> points ? at(a.low ^ b.low) : a.hull(b).filled();
      case NOT -> kind == Kind.BOOL ? at(1).minus(a) : new Interval(~a.high, ~a.low);
      case SHIFT_LEFT -> b.isPoint() && count < 63 ? a.times(1L << count) : ANY;
      case SHIFT_RIGHT ->
          b.isPoint() ? new Interval(a.low >> count, a.high >> count) : a.hull(at(0));
      case BIT_COUNT -> new Interval(0, kind.bits());
      case LESS -> truth(a.high < b.low, a.low >= b.high);
      case AT_MOST -> truth(a.high <= b.low, a.low > b.high);
      case EQUAL -> truth(points && a.low == b.low, a.meet(b).isEmpty());
      default -> ANY;
    };
  }

  static Interval truth(boolean always, boolean never) {
    return always ? at(1) : never ? at(0) : EITHER;
  }

  private Interval minus(Interval other) {
    return new Interval(Math.subtractExact(low, other.high), Math.subtractExact(high, other.low));
  }

  private Interval times(long factor) {
    return at(Math.multiplyExact(low, factor)).hull(at(Math.multiplyExact(high, factor)));
  }

  private Interval over(long divisor) {
    return new Interval(low / divisor, high / divisor);
  }

  private Interval remainder(long greatestDivisor) {
    return hull(at(0)).meet(new Interval(1 - greatestDivisor, greatestDivisor - 1));
  }

  /** What is left of any number after an {@code &} with this. */
  private Interval masking() {
    return low >= 0 ? new Interval(0, high) : ANY;
  }

  /** All numbers with no higher bit than these have. */
  private Interval filled() {
    return low >= 0 ? new Interval(0, -1L >>> Long.numberOfLeadingZeros(high | 1)) : ANY;
  }

  /** Without a number that lies at one of its ends. */
  Interval without(Interval other) {
    if (!other.isPoint() || (other.low != low && other.low != high)) {
      return this;
    }
    return isPoint()
        ? EMPTY
        : other.low == low ? new Interval(low + 1, high) : new Interval(low, high - 1);
  }

  public Interval shifted(long by) {
    return isEmpty() ? EMPTY : new Interval(low + by, high + by);
  }

  public Interval hull(Interval other) {
    return isEmpty()
        ? other
        : other.isEmpty()
            ? this
            : new Interval(Math.min(low, other.low), Math.max(high, other.high));
  }

  public Interval meet(Interval other) {
    return new Interval(Math.max(low, other.low), Math.min(high, other.high));
  }

  public boolean contains(Interval other) {
    return other.isEmpty() || (low <= other.low && other.high <= high);
  }

  public boolean isPoint() {
    return low == high;
  }

  public boolean isEmpty() {
    return low > high;
  }

  /** How many numbers it holds, which must not be too many for a long. */
  public long length() {
    return isEmpty() ? 0 : high - low + 1;
  }

  // A record's own methods take tens of milliseconds to link, which a first call would pay.

  @Override
  public boolean equals(Object other) {
    return other instanceof Interval that && low == that.low && high == that.high;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(31 * low + high);
  }
}
