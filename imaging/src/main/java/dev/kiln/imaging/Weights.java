package dev.kiln.imaging;

import java.util.Arrays;

/** The factors of the samples in a window, and their sum. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes them.
record Weights(float[] factors, float total) {
  static final Weights IDENTITY = of(1);

  static Weights of(double... exact) {
    float[] factors = new float[exact.length];
    for (int tap = 0; tap < exact.length; tap++) {
      factors[tap] = (float) exact[tap];
    }
    return new Weights(factors, (float) Arrays.stream(exact).sum());
  }

  static Weights ofMean(int size) {
    float[] factors = new float[size];
    Arrays.fill(factors, 1f / size);
    return new Weights(factors, 1);
  }

  /** A weighted sum adds up differences from this, so that a flat region stays exactly flat. */
  static float base(float middle) {
    return suitsAsBase(middle) ? middle : 0;
  }

  static boolean suitsAsBase(float middle) {
    return Math.abs(middle) <= Float.MAX_VALUE / 2;
  }

  Window window() {
    return Window.centered(factors.length);
  }

  boolean isIdentity() {
    return factors.length == 1 && total == 1;
  }
}
