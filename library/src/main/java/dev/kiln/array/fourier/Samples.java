package dev.kiln.array.fourier;

import dev.kiln.Buffer;
import dev.kiln.array.floating.Precision;
import dev.kiln.array.memory.Stored;
import dev.kiln.parallel.code.Pinned;
import java.nio.ByteOrder;

/**
 * The elements of a dense complex array, inside a kernel.
 *
 * @param start the position of the first element in the data
 * @param swaps whether to exchange the real and imaginary parts. Done before and after a transform,
 *     that makes it an inverse one
 * @param precision that of the calculation
 */
record Samples(Object data, long start, boolean swaps, Precision stored, Precision precision)
    implements Points {
  private static final boolean IS_LOW_FIRST = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  Complex get(long index) {
    if (isOneWord()) {
      return swapped(Complex.ofWord(Stored.getLong(data, start + index), precision));
    }
    long at = 2 * (start + index);
    return swapped(new Complex(stored.get(data, at), stored.get(data, at + 1), precision));
  }

  @Override
  public Complex get(int index) {
    return get((long) index);
  }

  void set(long index, Complex value) {
    Complex kept = swapped(value);
    if (isOneWord()) {
      Stored.setLong(data, start + index, kept.word());
    } else {
      stored.set(data, 2 * (start + index), kept.re());
      stored.set(data, 2 * (start + index) + 1, kept.im());
    }
  }

  @Override
  public void set(int index, Complex value) {
    set((long) index, value);
  }

  private Complex swapped(Complex value) {
    boolean isSwapped = Pinned.of(swaps);
    return new Complex(
        isSwapped ? value.im() : value.re(), isSwapped ? value.re() : value.im(), precision);
  }

  /**
   * A device moves two floats as one long, so that neighbouring indices touch neighbouring words.
   */
  private boolean isOneWord() {
    return IS_LOW_FIRST && stored == Precision.FLOAT && data instanceof Buffer<?>;
  }

  Samples swappedIf(boolean swaps) {
    return new Samples(data, start, swaps, stored, precision);
  }
}
