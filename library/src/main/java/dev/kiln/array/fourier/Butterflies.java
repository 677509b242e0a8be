package dev.kiln.array.fourier;

/**
 * The steps of a transform by decimation in frequency. A stage cuts each block of points into 2, 3,
 * 4 or 5 parts, whose transforms are then the block's, interleaved. A butterfly takes one point
 * from each part.
 *
 * @param turns the table of a {@link Radix}
 * @param part the length of a part
 * @param step from one of a butterfly's points to the next, in {@code from} and in {@code to}
 */
record Butterflies(Points from, Points to, Points turns, int part, int step) {
  private static final double SIN_THIRD = 0.8660254037844386;
  private static final double COS_FIFTH = 0.30901699437494745;
  private static final double SIN_FIFTH = 0.9510565162951535;
  private static final double COS_TWO_FIFTHS = -0.8090169943749475;
  private static final double SIN_TWO_FIFTHS = 0.5877852522924731;

  /**
   * Does one butterfly. One of a single part is a copy.
   *
   * @param at its first point
   * @param place how far into their parts its points lie
   */
  void run(int parts, int at, int place) {
    switch (parts) {
      case 1 -> to.set(at, from.get(at));
      case 2 -> two(at, place);
      case 3 -> three(at, place);
      case 4 -> four(at, place);
      default -> five(at, place);
    }
  }

  private void two(int at, int place) {
    Complex a = from.get(at);
    Complex b = from.get(at + step);
    to.set(at, a.plus(b));
    put(at, 1, place, a.minus(b));
  }

  private void three(int at, int place) {
    Complex a = from.get(at);
    Complex b = from.get(at + step);
    Complex c = from.get(at + 2 * step);
    Complex sum = b.plus(c);
    Complex even = a.minus(sum.times(0.5));
    Complex odd = b.minus(c).times(SIN_THIRD).timesMinusI();
    to.set(at, a.plus(sum));
    put(at, 1, place, even.plus(odd));
    put(at, 2, place, even.minus(odd));
  }

  private void four(int at, int place) {
    Complex a = from.get(at);
    Complex b = from.get(at + step);
    Complex c = from.get(at + 2 * step);
    Complex d = from.get(at + 3 * step);
    Complex evenSum = a.plus(c);
    Complex oddSum = b.plus(d);
    Complex even = a.minus(c);
    Complex odd = b.minus(d).timesMinusI();
    to.set(at, evenSum.plus(oddSum));
    put(at, 1, place, even.plus(odd));
    put(at, 2, place, evenSum.minus(oddSum));
    put(at, 3, place, even.minus(odd));
  }

  private void five(int at, int place) {
    Complex a = from.get(at);
    Complex b = from.get(at + step);
    Complex c = from.get(at + 2 * step);
    Complex d = from.get(at + 3 * step);
    Complex e = from.get(at + 4 * step);
    Complex outerSum = b.plus(e);
    Complex innerSum = c.plus(d);
    Complex outer = b.minus(e).timesMinusI();
    Complex inner = c.minus(d).timesMinusI();
    Complex outerEven = a.plus(outerSum.times(COS_FIFTH)).plus(innerSum.times(COS_TWO_FIFTHS));
    Complex innerEven = a.plus(outerSum.times(COS_TWO_FIFTHS)).plus(innerSum.times(COS_FIFTH));
    Complex outerOdd = outer.times(SIN_FIFTH).plus(inner.times(SIN_TWO_FIFTHS));
    Complex innerOdd = outer.times(SIN_TWO_FIFTHS).minus(inner.times(SIN_FIFTH));
    to.set(at, a.plus(outerSum).plus(innerSum));
    put(at, 1, place, outerEven.plus(outerOdd));
    put(at, 2, place, innerEven.plus(innerOdd));
    put(at, 3, place, innerEven.minus(innerOdd));
    put(at, 4, place, outerEven.minus(outerOdd));
  }

  /** Turns one of a butterfly's results, and stores it. */
  private void put(int at, int which, int place, Complex value) {
    if (part == 1) {
      to.set(at + which * step, value);
    } else {
      to.set(at + which * step, value.times(turns.get(which * part + place)));
    }
  }
}
