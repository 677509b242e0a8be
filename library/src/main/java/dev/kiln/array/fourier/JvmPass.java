package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;
import dev.kiln.array.fourier.Points.Spaced;
import dev.kiln.parallel.Parallel;

/**
 * A pass on the JVM, in doubles. The JIT knows no length, so a task copies a bundle of lines to an
 * array, with their points interleaved, and takes them through one stage after another there.
 */
record JvmPass(Parallel parallel) implements RadixPass {
  /** The points of a bundle, which stay in a core's cache. */
  private static final int POINTS = 4096;

  /** A bundle has this many lines at least where they lie side by side, to share cache lines. */
  private static final int SIDE_BY_SIDE = 4;

  private static final int MOST_LINES = 16;

  /** The points that are copied from one line before the next has its turn. */
  private static final int STRETCH = 64;

  private static final int SHORT_LOOP = 16;

  @Override
  public int greatestRadix(int length, long inner) {
    return POINTS;
  }

  @Override
  public void run(PassLines lines, Radix radix) {
    int least = lines.read().isOne() ? 1 : SIDE_BY_SIDE;
    int width = Math.clamp(POINTS / radix.length(), least, MOST_LINES);
    parallel.forEachLong(
        Math.ceilDiv(lines.count(), width),
        task -> {
          var bundle = new PassLines.Line[(int) Math.min(width, lines.count() - task * width)];
          for (int i = 0; i < bundle.length; i++) {
            bundle[i] = lines.get(task * width + i);
          }
          transform(bundle, radix);
        });
  }

  private static void transform(PassLines.Line[] bundle, Radix radix) {
    int width = bundle.length;
    int length = radix.length();
    Points points = Points.zeros(Precision.DOUBLE, length * width);
    load(bundle, length, points);
    // For each frequency that the stages have told apart, where its block starts.
    int[] starts = new int[length / radix.rest()];
    for (int block = length, blocks = 1; block > radix.rest(); ) {
      int parts = Radix.partsOf(block);
      block /= parts;
      var stage = new Butterflies(points, points, radix.turns(), block, block * width);
      run(stage, parts, width, length * width);
      for (int i = blocks; i < blocks * parts; i++) {
        starts[i] = starts[i - blocks] + stage.step();
      }
      blocks *= parts;
    }
    if (radix.rest() == 1) {
      store(points, starts, bundle);
    } else {
      storeRests(points, starts, bundle, radix);
    }
  }

  private static void load(PassLines.Line[] bundle, int length, Points points) {
    for (int first = 0; first < length; first += STRETCH) {
      for (int line = 0; line < bundle.length; line++) {
        PassLines.Line from = bundle[line];
        for (int i = first, end = Math.min(first + STRETCH, length); i < end; i++) {
          points.set(i * bundle.length + line, from.get(i));
        }
      }
    }
  }

  /** The longer of the two loops is the inner one. */
  private static void run(Butterflies stage, int parts, int width, int end) {
    int step = stage.step();
    if (step < SHORT_LOOP) {
      for (int i = 0; i < step; i++) {
        for (int at = i, place = i / width; at < end; at += parts * step) {
          stage.run(parts, at, place);
        }
      }
      return;
    }
    for (int start = 0; start < end; start += parts * step) {
      for (int i = 0, place = 0, line = 0; i < step; i++) {
        stage.run(parts, start + i, place);
        if (++line == width) {
          line = 0;
          place++;
        }
      }
    }
  }

  private static void store(Points points, int[] starts, PassLines.Line[] bundle) {
    for (int first = 0; first < starts.length; first += STRETCH) {
      for (int line = 0; line < bundle.length; line++) {
        PassLines.Line to = bundle[line];
        for (int i = first, end = Math.min(first + STRETCH, starts.length); i < end; i++) {
          to.set(i, points.get(starts[i] + line));
        }
      }
    }
  }

  private static void storeRests(
      Points points, int[] starts, PassLines.Line[] bundle, Radix radix) {
    Points sums = Points.zeros(Precision.DOUBLE, 2);
    for (int i = 0; i < starts.length; i++) {
      for (int line = 0; line < bundle.length; line++) {
        var from = new Spaced(points, starts[i] + line, bundle.length);
        var to = new Spaced(bundle[line], i, starts.length);
        for (int k = 0; k <= radix.rest() / 2; k++) {
          radix.transformRest(from, to, k, sums);
        }
      }
    }
  }
}
