package dev.kiln.array.fuse;

/**
 * How a kernel's indices share the elements of a {@link Nest}. The axis y is cut into parts.
 *
 * @param turn the length of a part
 * @param breadth the columns of a strip, or the lanes of a part; else 1
 * @param byFour whether a loop reads four elements before it uses one. More loads are then under
 *     way, and a fold waits for its total less often
 */
record Walk(Gait gait, long turn, int breadth, boolean byFour) {
  /** The most columns in a strip. Their totals fill the 8 KiB that an index may have. */
  static final int WIDEST_STRIP = 1024;

  enum Gait {
    /** An index has one element. */
    POINTS,
    /** An index goes along a part. Neighbours differ in x, so a device reads columns together. */
    RUNS,
    /** An index goes along a part for many columns, with x innermost, as suits a CPU's caches. */
    STRIPS,
    /** Neighbouring indices take turns along one part, so a device reads a row together. */
    LANES
  }

  static final Walk POINTS = new Walk(Gait.POINTS, 1, 1, false);

  static Walk runs(long turn) {
    return new Walk(Gait.RUNS, turn, 1, false);
  }

  static Walk strips(long turn, int columns) {
    return new Walk(Gait.STRIPS, turn, columns, false);
  }

  static Walk lanes(long turn, int lanes) {
    return new Walk(Gait.LANES, turn, lanes, false);
  }

  Walk byFour(boolean pays) {
    return new Walk(gait, turn, breadth, pays);
  }

  /** Even no elements make a part, whose total is the identity. */
  long parts(long length) {
    return Math.max(1, Math.ceilDiv(length, turn));
  }

  /** How many totals a fold leaves of so many elements. */
  long slots(long length) {
    return parts(length) * (gait == Gait.LANES ? breadth : 1);
  }
}
