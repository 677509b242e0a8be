package dev.kiln.array.fourier;

import static dev.kiln.array.fourier.Fourier.replace;

import dev.kiln.array.memory.Shapes;
import dev.kiln.array.memory.View;

/**
 * Transforms a length n that has a large prime factor. With the chirp c(k) = exp(-pi i k^2 / n),
 * the transform of x is c times the convolution of c x with 1 / c. Transforms of any length from 2n
 * - 2 on can do that convolution.
 */
record Bluestein(Fourier fourier) {
  View transform(View signal, int axis, boolean inverse) {
    long length = signal.shape()[axis];
    long padded = Fourier.quickLength(2 * length - 2);
    View chirp = chirp(length, length, 1, 1);
    View response = chirp(length, padded, -1, inverse ? (int) length : 1);
    response = replace(response, fourier.along(response, 0, false));

    View work = multiplied(signal, inverse, chirp, axis, padded, false);
    work = replace(work, fourier.along(work, axis, false));
    work = replace(work, multiplied(work, false, response, axis, padded, false));
    work = replace(work, fourier.along(work, axis, true));
    work = replace(work, multiplied(work, false, chirp, axis, length, inverse));
    chirp.free();
    response.free();
    return work;
  }

  /** The chirp, or with a sign of -1 its reciprocal. Negative k count from the end. */
  private View chirp(long length, long padded, int sign, int divisor) {
    View chirp = fourier.allocate(padded);
    Samples to = fourier.samples(chirp);
    Roots roots = fourier.roots(2 * length);
    fourier.parallel.forEachLong(
        padded,
        i -> {
          long k = i < length ? i : padded - i;
          if (k < length) {
            // The exponent is reduced as a whole number, so that no accuracy is lost.
            long exponent = k * k % (2 * length);
            Complex root = roots.power(sign > 0 ? exponent : 2 * length - exponent);
            to.set(i, root.times(to.precision().reciprocal(divisor)));
          } else {
            to.set(i, new Complex(0, 0, to.precision()));
          }
        });
    return chirp;
  }

  private View multiplied(
      View signal, boolean swapsInput, View factors, int axis, long length, boolean swapsOutput) {
    View result = fourier.allocate(Shapes.with(signal.shape(), axis, length));
    fourier.multiply(
        fourier.samples(signal).swappedIf(swapsInput),
        signal.shape()[axis],
        fourier.samples(factors),
        fourier.samples(result).swappedIf(swapsOutput),
        length,
        Fourier.inner(signal, axis),
        result.layout().size());
    return result;
  }
}
