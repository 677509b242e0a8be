package dev.kiln.array.fourier;

import static dev.kiln.array.fourier.Fourier.replace;

import dev.kiln.array.memory.Layout;
import dev.kiln.array.memory.Shapes;
import dev.kiln.array.memory.View;

/**
 * Transforms between real signals and the first halves of their spectra, along the last axis of
 * dense arrays. A signal of even length passes for a complex one of half that length, whose
 * spectrum holds those of the even and the odd samples.
 */
public record RealFourier(Fourier fourier) {
  /** The frequencies from 0 to half the length. The result may be strided. */
  public View transform(View signal) {
    int last = signal.shape().length - 1;
    long length = signal.shape()[last];
    long half = length / 2;
    if (length % 2 != 0 || signal.layout().offset() % 2 != 0) {
      View wide = fourier.widened(signal);
      View whole = replace(wide, fourier.along(wide, last, false));
      return whole.with(whole.layout().slice(last, 0, half + 1, 1));
    }
    Layout pairs = Layout.dense(Shapes.with(signal.shape(), last, half));
    var paired =
        new View(
            signal.home(),
            signal.storage(),
            signal.type().vector(2),
            new Layout(pairs.shape(), pairs.strides(), signal.layout().offset() / 2));
    View mixed = fourier.along(paired, last, false);
    View spectrum = fourier.allocate(Shapes.with(signal.shape(), last, half + 1));
    Samples from = fourier.samples(mixed);
    Samples to = fourier.samples(spectrum);
    Roots roots = fourier.roots(length);
    fourier.parallel.forEachLong(
        spectrum.layout().size(),
        i -> {
          long start = i / (half + 1) * half;
          long k = i % (half + 1);
          Complex own = from.get(start + (k < half ? k : 0));
          Complex opposite = from.get(start + (k > 0 ? half - k : 0));
          to.set(i, join(own, opposite.conjugate(), roots.power(k)));
        });
    return replace(mixed, spectrum);
  }

  /** The signals of a length, from exactly its frequencies. The result may be strided. */
  public View inverse(View spectrum, long length) {
    int last = spectrum.shape().length - 1;
    if (length % 2 != 0) {
      View whole = mirrored(spectrum, length);
      View parts = replace(whole, fourier.along(whole, last, true)).parts();
      return parts.with(parts.layout().at(last + 1, 0));
    }
    long half = length / 2;
    View mixed = fourier.allocate(Shapes.with(spectrum.shape(), last, half));
    Samples from = fourier.samples(spectrum);
    Samples to = fourier.samples(mixed);
    Roots roots = fourier.roots(length);
    fourier.parallel.forEachLong(
        mixed.layout().size(),
        i -> {
          long start = i / half * (half + 1);
          long k = i % half;
          Complex own = from.get(start + k);
          Complex opposite = from.get(start + half - k);
          if (k == 0) {
            to.set(i, join(own.realPart(), opposite.realPart(), roots.power(0)).conjugate());
          } else {
            to.set(i, join(own.conjugate(), opposite, roots.power(k)).conjugate());
          }
        });
    View parts = replace(mixed, fourier.along(mixed, last, true)).parts();
    return parts.with(Layout.dense(Shapes.with(spectrum.shape(), last, length)));
  }

  private static Complex join(Complex a, Complex b, Complex root) {
    return a.plus(b).plus(a.minus(b).timesMinusI().times(root)).times(0.5);
  }

  /** The whole spectra for an odd length. */
  private View mirrored(View spectrum, long length) {
    View whole =
        fourier.allocate(Shapes.with(spectrum.shape(), spectrum.shape().length - 1, length));
    Samples from = fourier.samples(spectrum);
    Samples to = fourier.samples(whole);
    long given = length / 2 + 1;
    fourier.parallel.forEachLong(
        whole.layout().size(),
        i -> {
          long start = i / length * given;
          long k = i % length;
          if (k == 0) {
            to.set(i, from.get(start).realPart());
          } else if (k < given) {
            to.set(i, from.get(start + k));
          } else {
            to.set(i, from.get(start + (length - k)).conjugate());
          }
        });
    return whole;
  }
}
