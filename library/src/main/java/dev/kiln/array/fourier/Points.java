package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;

/** A short row of complex numbers inside a kernel. */
@SuppressWarnings("ArrayRecordComponent")
interface Points {
  Complex get(int index);

  void set(int index, Complex value);

  static Points zeros(Precision precision, int length) {
    return precision == Precision.FLOAT
        ? new OfFloats(new float[2 * length])
        : new OfDoubles(new double[2 * length]);
  }

  /** Each real part is followed by its imaginary one. */
  record OfFloats(float[] parts) implements Points {
    @Override
    public Complex get(int index) {
      return new Complex(parts[2 * index], parts[2 * index + 1], Precision.FLOAT);
    }

    @Override
    public void set(int index, Complex value) {
      parts[2 * index] = (float) value.re();
      parts[2 * index + 1] = (float) value.im();
    }
  }

  /** The same for doubles. */
  record OfDoubles(double[] parts) implements Points {
    @Override
    public Complex get(int index) {
      return new Complex(parts[2 * index], parts[2 * index + 1], Precision.DOUBLE);
    }

    @Override
    public void set(int index, Complex value) {
      parts[2 * index] = value.re();
      parts[2 * index + 1] = value.im();
    }
  }

  /** Two floats to a word, which a GPU moves in one step. */
  record OfWords(long[] words) implements Points {
    @Override
    public Complex get(int index) {
      return Complex.ofWord(words[index], Precision.FLOAT);
    }

    @Override
    public void set(int index, Complex value) {
      words[index] = value.word();
    }
  }

  /** Values that are set once, at constant indices. A translation keeps them in registers. */
  record Held(Complex[] values) implements Points {
    @Override
    public Complex get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, Complex value) {
      values[index] = value;
    }
  }

  /** Every {@code step}th of some others. */
  record Spaced(Points all, int start, int step) implements Points {
    @Override
    public Complex get(int index) {
      return all.get(start + index * step);
    }

    @Override
    public void set(int index, Complex value) {
      all.set(start + index * step, value);
    }
  }
}
