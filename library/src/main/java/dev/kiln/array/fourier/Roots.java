package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;
import org.jspecify.annotations.Nullable;

/**
 * The powers of exp(-2 pi i / n). For a great n, each is the product of an entry from two short
 * tables, so that its error is that of three roundings.
 *
 * @param bits those of an exponent that index the fine table
 */
record Roots(Points fine, @Nullable Points coarse, int bits) {
  private static final int BITS_OF_ONE_TABLE = 13;

  static Roots of(long n, Fourier fourier) {
    int all = Long.SIZE - Long.numberOfLeadingZeros(n);
    int bits = all <= BITS_OF_ONE_TABLE ? all : Math.ceilDiv(all, 2);
    return new Roots(
        fourier.table(1 << bits, i -> exactly(i % n, n)),
        bits == all ? null : fourier.table(1 << bits, i -> exactly(((long) i << bits) % n, n)),
        bits);
  }

  /** For an exponent from 0 to n. The mask spares a kernel its checks. */
  Complex power(long exponent) {
    int mask = (1 << bits) - 1;
    Complex root = fine.get((int) exponent & mask);
    return coarse == null ? root : root.times(coarse.get((int) (exponent >> bits) & mask));
  }

  /** Whole quarter turns are taken out first, since an angle's error grows with the angle. */
  static Complex exactly(long exponent, long n) {
    long quarters = (4 * exponent + n / 2) / n;
    double angle = Math.PI / 2 * (4 * exponent - quarters * n) / n;
    var root = new Complex(StrictMath.cos(angle), -StrictMath.sin(angle), Precision.DOUBLE);
    for (int i = 0; i < quarters; i++) {
      root = root.timesMinusI();
    }
    return root;
  }
}
