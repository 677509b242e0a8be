package dev.kiln.array.fuse;

import dev.kiln.Context;
import dev.kiln.DeviceType;
import dev.kiln.Scalar;
import dev.kiln.array.fuse.Walk.Gait;
import dev.kiln.array.memory.Home;

/**
 * Chooses walks, and holds all their tuning. A choice depends only on the shape, the strides and
 * the kind of engine, so a floating result repeats bit for bit.
 */
enum Walks {
  JVM,
  CPU,
  GPU;

  /** A loop this short costs more to start than to run. */
  static final int SHORT = 16;

  private static final int WARP = 32;
  static final int LONG_ROW = 128;

  /** The indices that keep a large GPU busy. */
  private static final int MANY_INDICES = 1 << 19;

  /** The elements that make an index worth a thread's while, and still fit in its cache. */
  private static final int CHUNK = 1 << 14;

  /** The rows of a narrow array that stay in the cache while each column is read. */
  private static final int NARROW_TURN = 2048;

  private static final int TILE = 32;

  /** The floats in what a GPU reads at once. */
  private static final int SECTOR = 8;

  private static final long LONGEST_TURN = 1 << 28;

  static Walks of(Home home) {
    Context context = home.context();
    if (context == null) {
      return JVM;
    }
    return context.device().capabilities().type() == DeviceType.CPU ? CPU : GPU;
  }

  /** For a map that writes along x and reads along y. */
  Walk transposing() {
    return this == GPU ? Walk.runs(SECTOR).byFour(true) : Walk.strips(4 * TILE, TILE);
  }

  /**
   * For a fold.
   *
   * @param isRow whether y is the fastest axis in memory
   */
  Walk folding(Nest nest, boolean isRow, boolean isSlow, Scalar total) {
    Walk walk = sharing(nest, isRow, total);
    long turns = nest.length() / (walk.gait() == Gait.LANES ? walk.breadth() : 1);
    return walk.byFour(this == GPU ? turns >= 4 : turns >= SHORT && !isSlow);
  }

  private Walk sharing(Nest nest, boolean isRow, Scalar total) {
    long length = nest.length();
    long each = nest.width() * length * nest.depth() / MANY_INDICES;
    if (this == GPU) {
      // Each lane leaves a total, so a short row gets only enough lanes to fill a sector.
      int lanes = Math.clamp(Long.highestOneBit(length / WARP), SECTOR, WARP);
      return length >= LONG_ROW && (isRow || nest.width() < WARP)
          ? Walk.lanes(WARP * Math.clamp(each, 16L, 512L), lanes)
          : Walk.runs(length < LONG_ROW ? LONG_ROW : Math.clamp(each, 32, 1024));
    }
    if (this == CPU && isRow && length >= LONG_ROW) {
      return Walk.lanes(CHUNK / 2, total == Scalar.DOUBLE ? SHORT / 2 : SHORT);
    }
    if (goesInStrips(nest, isRow)) {
      long columns = Math.min(nest.width(), Walk.WIDEST_STRIP);
      return Walk.strips(Math.min(16 * CHUNK / columns, NARROW_TURN), Walk.WIDEST_STRIP);
    }
    return Walk.runs(isRow ? CHUNK : NARROW_TURN);
  }

  /** For a scan. Several parts cost another pass, so there is one wherever that is work enough. */
  Walk scanning(Nest nest, boolean isRow) {
    long lines = nest.width() * nest.depth();
    boolean isWide = goesInStrips(nest, isRow);
    long enough = this == GPU ? MANY_INDICES / 16 : isWide ? 2 * Walk.WIDEST_STRIP : SHORT;
    long part = this == GPU ? LONG_ROW : isRow ? 4 * CHUNK : NARROW_TURN;
    long turn = lines >= enough ? Math.clamp(nest.length(), 1, LONGEST_TURN) : part;

    return this != GPU && isWide
        ? Walk.strips(turn, Walk.WIDEST_STRIP)
        : Walk.runs(turn).byFour(this == GPU);
  }

  private static boolean goesInStrips(Nest nest, boolean isRow) {
    return nest.width() >= SHORT && (!isRow || nest.length() < SHORT);
  }
}
