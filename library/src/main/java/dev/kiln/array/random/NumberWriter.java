package dev.kiln.array.random;

import dev.kiln.array.memory.Stored;

/**
 * Writes the numbers that blocks give in one distribution. Each has a loop of its own over a strip,
 * since the JIT would inline nothing into one that all of them shared.
 */
interface NumberWriter {
  /** Writes those of the block that has this place in the array. */
  void put(long at, long first, long second);

  /** Writes those of a strip's first blocks. */
  void putAll(long at, PhiloxStrip strip, int count);

  record UniformFloats(Object out) implements NumberWriter {
    @Override
    public void put(long at, long first, long second) {
      Stored.setFloat(out, 4 * at, Draws.fraction((int) first));
      Stored.setFloat(out, 4 * at + 1, Draws.fraction((int) (first >>> 32)));
      Stored.setFloat(out, 4 * at + 2, Draws.fraction((int) second));
      Stored.setFloat(out, 4 * at + 3, Draws.fraction((int) (second >>> 32)));
    }

    @Override
    public void putAll(long at, PhiloxStrip strip, int count) {
      int[] words = strip.words();
      for (int i = 0; i < 4 * count; i++) {
        Stored.setFloat(out, 4 * at + i, Draws.fraction(words[i]));
      }
    }
  }

  record UniformDoubles(Object out) implements NumberWriter {
    @Override
    public void put(long at, long first, long second) {
      Stored.setDouble(out, 2 * at, Draws.fraction(first));
      Stored.setDouble(out, 2 * at + 1, Draws.fraction(second));
    }

    @Override
    public void putAll(long at, PhiloxStrip strip, int count) {
      for (int i = 0; i < count; i++) {
        put(at + i, strip.first(i), strip.second(i));
      }
    }
  }

  record Integers(Object out, int low, int high) implements NumberWriter {
    @Override
    public void put(long at, long first, long second) {
      Stored.setInt(out, 2 * at, Draws.between(first, low, high));
      Stored.setInt(out, 2 * at + 1, Draws.between(second, low, high));
    }

    /** The JVM has one instruction for what {@link Draws#between} does. */
    @Override
    public void putAll(long at, PhiloxStrip strip, int count) {
      long span = (long) high - low;
      for (int i = 0; i < count; i++) {
        long to = 2 * (at + i);
        Stored.setInt(out, to, low + (int) Math.unsignedMultiplyHigh(strip.first(i), span));
        Stored.setInt(out, to + 1, low + (int) Math.unsignedMultiplyHigh(strip.second(i), span));
      }
    }
  }

  record NormalFloats(Object out) implements NumberWriter {
    @Override
    public void put(long at, long first, long second) {
      float one = BoxMuller.radius((int) first);
      float other = BoxMuller.radius((int) second);
      Stored.setFloat(out, 4 * at, one * BoxMuller.wave((int) (first >>> 32), 0));
      Stored.setFloat(out, 4 * at + 1, one * BoxMuller.wave((int) (first >>> 32), 1));
      Stored.setFloat(out, 4 * at + 2, other * BoxMuller.wave((int) (second >>> 32), 0));
      Stored.setFloat(out, 4 * at + 3, other * BoxMuller.wave((int) (second >>> 32), 1));
    }

    @Override
    public void putAll(long at, PhiloxStrip strip, int count) {
      for (int i = 0; i < count; i++) {
        put(at + i, strip.first(i), strip.second(i));
      }
    }
  }

  record NormalDoubles(Object out) implements NumberWriter {
    @Override
    public void put(long at, long first, long second) {
      double radius = BoxMuller.radius(first);
      Stored.setDouble(out, 2 * at, radius * BoxMuller.wave(second, 0));
      Stored.setDouble(out, 2 * at + 1, radius * BoxMuller.wave(second, 1));
    }

    @Override
    public void putAll(long at, PhiloxStrip strip, int count) {
      for (int i = 0; i < count; i++) {
        put(at + i, strip.first(i), strip.second(i));
      }
    }
  }
}
