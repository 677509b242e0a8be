package dev.kiln.imaging;

/**
 * Sums rows of integers along z or y. It keeps the last sum of each line, so that the next one only
 * adds a row and takes one away, however long the window is. Each thread needs its own.
 */
final class RunningSums implements RowPasses.Step<int[]> {
  private final Window window;
  private final boolean isDeep;
  private final int[][] sums;
  private final long[] places;

  /** For so many lines at a time, which have consecutive numbers. */
  RunningSums(Window window, boolean isDeep, int lines) {
    this.window = window;
    this.isDeep = isDeep;
    sums = new int[lines][];
    places = new long[lines];
  }

  /** The rows that it asks for: the window's, and the one that has just left. */
  static Window reach(Window window) {
    return new Window(window.first() - 1, window.last(), 1);
  }

  @Override
  public void apply(Rows<int[]> in, int z, int y, int[] result) {
    int line = Math.floorMod(isDeep ? y : z, sums.length);
    int dz = isDeep ? 1 : 0;
    int dy = 1 - dz;
    if (sums[line] != null && places[line] == Rows.place(z - dz, y - dy)) {
      int[] left = in.at(z + dz * (window.first() - 1), y + dy * (window.first() - 1));
      RowLoops.slide(sums[line], in.at(z + dz * window.last(), y + dy * window.last()), left);
    } else {
      sums[line] = new int[result.length];
      for (int steps = window.first(); steps <= window.last(); steps++) {
        RowLoops.add(sums[line], in.at(z + dz * steps, y + dy * steps));
      }
    }
    places[line] = Rows.place(z, y);
    System.arraycopy(sums[line], 0, result, 0, result.length);
  }

  /** Gives the keys of the means along a continued row of sums. */
  static void means(int[] row, double count, int[] keys) {
    int rest = row.length - keys.length;
    long sum = 0;
    for (int x = 0; x < rest; x++) {
      sum += row[x];
    }
    for (int x = 0; x < keys.length; x++) {
      sum += row[x + rest];
      keys[x] = Ordering.ordered(Float.floatToRawIntBits((float) ((double) sum / count)));
      sum -= row[x];
    }
  }
}
