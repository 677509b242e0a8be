package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;

/** A complex number inside a kernel. */
record Complex(double re, double im, Precision precision) {
  /** From two floats, of which the real part has the low bits. */
  static Complex ofWord(long word, Precision precision) {
    return new Complex(
        Float.intBitsToFloat((int) word), Float.intBitsToFloat((int) (word >> 32)), precision);
  }

  long word() {
    return (Float.floatToRawIntBits((float) re) & 0xFFFF_FFFFL)
        | ((long) Float.floatToRawIntBits((float) im) << 32);
  }

  Complex plus(Complex other) {
    return rounded(re + other.re, im + other.im);
  }

  Complex minus(Complex other) {
    return rounded(re - other.re, im - other.im);
  }

  Complex times(Complex other) {
    return rounded(
        precision.fma(re, other.re, precision.round(-precision.round(im * other.im))),
        precision.fma(re, other.im, precision.round(im * other.re)));
  }

  Complex times(double factor) {
    double near = precision.round(factor);
    return rounded(re * near, im * near);
  }

  Complex timesMinusI() {
    return rounded(im, -re);
  }

  Complex conjugate() {
    return rounded(re, -im);
  }

  Complex realPart() {
    return rounded(re, 0);
  }

  Complex zero() {
    return new Complex(0, 0, precision);
  }

  private Complex rounded(double real, double imaginary) {
    return new Complex(precision.round(real), precision.round(imaginary), precision);
  }
}
