package dev.kiln.array.fourier;

import dev.kiln.Type;
import dev.kiln.array.floating.Hardware;
import dev.kiln.array.floating.Precision;
import dev.kiln.array.fourier.PassLines.Step;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.Shapes;
import dev.kiln.array.memory.View;
import dev.kiln.parallel.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Transforms of dense arrays of one precision in one home. Each gives a new array. */
public final class Fourier {
  /** The longest axis. Bluestein's way needs twice its length, which must still be an int. */
  public static final int LONGEST = 1_000_000_000;

  private final Home home;
  private final RadixPass pass;
  private final Type<?> complex;
  private final Precision stored;
  final Parallel parallel;

  /** The JVM gains nothing from floats, since it runs one line at a time. */
  final Precision precision;

  public Fourier(Home home, Hardware hardware, Type<?> type) {
    this.home = home;
    complex = type.vector(2);
    stored = Precision.of(type);
    precision = hardware == Hardware.JVM ? Precision.DOUBLE : stored;
    parallel = home.parallel();
    pass =
        switch (hardware) {
          case JVM -> new JvmPass(parallel);
          case CPU -> new LanePass(parallel, precision);
          case GPU -> GroupPass.in(home, precision);
        };
  }

  /** The transform of a complex array along some axes, of which there is one at least. */
  public View transform(View signal, boolean inverse, int... axes) {
    View result = along(signal, axes[0], inverse);
    for (int i = 1; i < axes.length; i++) {
      result = replace(result, along(result, axes[i], inverse));
    }
    return result;
  }

  View along(View signal, int axis, boolean inverse) {
    long size = signal.layout().size();
    if (size == 0) {
      return allocate(signal.shape());
    }
    int length = (int) signal.shape()[axis];
    long inner = inner(signal, axis);
    int[] radices = Radix.factors(length, pass.greatestRadix(length, inner));
    if (radices.length == 0) {
      return new Bluestein(this).transform(signal, axis, inverse);
    }
    View from = signal;
    long done = 1;
    for (int i = 0; i < radices.length; done *= radices[i++]) {
      View to = allocate(signal.shape());
      var lines =
          new PassLines(
              samples(from).swappedIf(inverse),
              samples(to).swappedIf(inverse),
              radices[i],
              size / radices[i],
              Step.of(inner),
              Step.of(length / radices[i] * inner),
              Step.of(done * inner),
              i == 0 ? null : roots(done * radices[i]),
              inverse && i == 0 ? length : 1);
      pass.run(lines, radix(radices[i]));
      from = i == 0 ? to : replace(from, to);
    }
    return from;
  }

  /** A complex copy of a real array. */
  public View widened(View real) {
    View result = allocate(real.shape());
    Object data = real.storage().data;
    long start = real.layout().offset();
    Samples to = samples(result);
    parallel.forEachLong(
        real.layout().size(),
        i -> to.set(i, new Complex(to.stored().get(data, start + i), 0, to.precision())));
    return result;
  }

  /** The products of a complex array's elements with another's, which repeat as often as needed. */
  public View times(View signal, View factors) {
    long length = factors.layout().size();
    View result = allocate(signal.shape());
    multiply(
        samples(signal),
        length,
        samples(factors),
        samples(result),
        length,
        1,
        signal.layout().size());
    return result;
  }

  /**
   * Multiplies each point of an axis by its factor, and cuts the axis or pads it with zeros.
   *
   * @param inner the elements from one point of the axis to the next
   * @param size the elements to write
   */
  void multiply(
      Samples from,
      long length,
      Samples factors,
      Samples to,
      long newLength,
      long inner,
      long size) {
    parallel.forEachLong(
        size,
        i -> {
          long within = i % (newLength * inner);
          if (within < length * inner) {
            Complex point = from.get(i / (newLength * inner) * length * inner + within);
            to.set(i, point.times(factors.get(inner == 1 ? within : within / inner)));
          } else {
            to.set(i, new Complex(0, 0, to.precision()));
          }
        });
  }

  /** The least length from this one on that is quick to transform. */
  public static long quickLength(long least) {
    long best = Long.MAX_VALUE;
    for (long fives = 1; fives < 5 * least; fives *= 5) {
      for (long odd = fives; odd < 5 * least; odd *= 3) {
        best = Math.min(best, odd * Long.highestOneBit(2 * Math.ceilDiv(least, odd) - 1));
      }
    }
    return best;
  }

  private Radix radix(int length) {
    return Tables.kept(Radix.class, List.of(home, precision, length), () -> Radix.of(length, this));
  }

  Roots roots(long length) {
    return Tables.kept(Roots.class, List.of(home, precision, length), () -> Roots.of(length, this));
  }

  /** Works out some numbers on the host, and puts them where kernels read them. */
  Points table(int length, IntFunction<Complex> entry) {
    Type<?> type = (precision == Precision.FLOAT ? Type.FLOAT : Type.DOUBLE).vector(2);
    View table = Home.ANY.allocate(type, length);
    Points points =
        table.storage().data instanceof float[] floats
            ? new Points.OfFloats(floats)
            : new Points.OfDoubles((double[]) table.storage().data);
    for (int i = 0; i < length; i++) {
      points.set(i, entry.apply(i));
    }
    return home.context() == null
        ? points
        : new Samples(table.movedTo(home).storage().data, 0, false, precision, precision);
  }

  View allocate(long... shape) {
    return home.allocate(complex, shape);
  }

  Samples samples(View view) {
    return new Samples(view.storage().data, view.layout().offset(), false, stored, precision);
  }

  /** The elements from one point of an axis to the next. */
  static long inner(View view, int axis) {
    return Shapes.size(Arrays.copyOfRange(view.shape(), axis + 1, view.shape().length));
  }

  /** Frees a step's input, and gives its output. */
  static View replace(View input, View output) {
    input.free();
    return output;
  }
}
