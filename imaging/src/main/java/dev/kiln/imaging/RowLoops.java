package dev.kiln.imaging;

/**
 * Loops over rows, in forms that the JIT vectorises. Those that take four rows load and store the
 * result only once for all.
 */
final class RowLoops {
  private RowLoops() {}

  static void addDifferences(
      float[] sums,
      float[] bases,
      float[] weights,
      int tap,
      float[] a,
      float[] b,
      float[] c,
      float[] d) {
    float ofA = weights[tap];
    float ofB = weights[tap + 1];
    float ofC = weights[tap + 2];
    float ofD = weights[tap + 3];
    for (int x = 0; x < sums.length; x++) {
      float base = bases[x];
      sums[x] =
          sums[x]
              + ofA * (a[x] - base)
              + ofB * (b[x] - base)
              + ofC * (c[x] - base)
              + ofD * (d[x] - base);
    }
  }

  static void addDifferences(float[] sums, float[] bases, float weight, float[] row) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += weight * (row[x] - bases[x]);
    }
  }

  static void addProducts(float[] sums, float weight, float[] row) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += weight * row[x];
    }
  }

  static void slide(int[] sums, int[] entering, int[] leaving) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += entering[x] - leaving[x];
    }
  }

  static void add(int[] sums, int[] row) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += row[x];
    }
  }

  static void greatest(int[] found, int[] a, int[] b, int[] c, int[] d) {
    for (int x = 0; x < found.length; x++) {
      found[x] = Math.max(Math.max(a[x], b[x]), Math.max(c[x], d[x]));
    }
  }

  /** Leaves the lesser of each pair in the first row, and the greater in the second. */
  static void order(int[] lows, int[] highs) {
    for (int x = 0; x < lows.length; x++) {
      int a = lows[x];
      int b = highs[x];
      lows[x] = Math.min(a, b);
      highs[x] = Math.max(a, b);
    }
  }
}
