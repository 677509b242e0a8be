package dev.kiln.array.product;

import dev.kiln.Type;
import dev.kiln.array.floating.Hardware;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.View;
import dev.kiln.parallel.Parallel;
import org.jspecify.annotations.Nullable;

/**
 * The products of two stacks of matrices, of floats, doubles or longs, or on some GPUs of halves.
 *
 * <p>The <em>depth</em> is the axis that is summed. Where the result has too few elements to keep
 * an engine busy, or the sums are long enough to lose accuracy, the depth is cut into slices. Each
 * slice gives a partial result, and the caller adds those up.
 */
public final class Product {
  /** Below these sides, most of a tile would be padding. */
  private static final int SHORT_SIDE = 4;

  private static final int LONG_SIDE = 24;

  /** With fewer terms in all, copying the sides into panels costs more than it saves. */
  private static final int FEW_TERMS = 1 << 20;

  /** The fewest and the most terms that are added one after another, memory permitting. */
  private static final int SHORTEST_CHAIN = 128;

  private static final int SHORTEST_CHAIN_ON_JVM = 1024;
  private static final int LONGEST_CHAIN = 4096;
  private static final long MOST_PARTIALS = 1 << 24;

  final Home home;
  final Hardware hardware;
  final Parallel parallel;
  final Type<?> type;
  final Factor left;
  final Factor right;
  final int matrices;
  final long depth;

  /**
   * Takes views of the shapes (matrices, rows, depth) and (matrices, depth, columns), none empty.
   */
  public Product(View left, View right, Hardware hardware) {
    this.hardware = hardware;
    this.left = Factor.of(left);
    this.right = Factor.of(right.with(right.layout().moved(1, 2)));
    home = left.home();
    parallel = home.parallel();
    type = left.type();
    matrices = (int) left.shape()[0];
    depth = left.shape()[2];
  }

  /** A new dense array with a row for each slice. It holds matrices, of rows, of columns. */
  public View partials() {
    if (!type.scalar().isFloating() || longer().rows() < LONG_SIDE || depth > Integer.MAX_VALUE) {
      return new DotProduct(this).partials();
    }
    if (hardware == Hardware.JVM) {
      return isThin() && longer().rowStride() != 1
          ? new DotProduct(this).partials()
          : new StripProduct(this).partials();
    }
    View grouped = partialsFromGroups();
    if (grouped != null) {
      return grouped;
    }
    return isThin() || (double) size() * depth < FEW_TERMS
        ? new DotProduct(this).partials()
        : new TileProduct(this).partials();
  }

  /** The same from a GPU's groups, or null where they do not suit. Only they take halves. */
  public @Nullable View partialsFromGroups() {
    boolean suits = !isThin() && longer().rows() >= LONG_SIDE && hardware == Hardware.GPU;
    return suits ? GroupProduct.partialsOf(this) : null;
  }

  boolean isThin() {
    return shorter().rows() < SHORT_SIDE;
  }

  Factor longer() {
    return isTall() ? left : right;
  }

  Factor shorter() {
    return isTall() ? right : left;
  }

  PartialResults targetIn(View partials) {
    long columns = right.rows();
    return new PartialResults(
        partials.storage().data,
        size(),
        left.rows() * columns,
        isTall() ? columns : 1,
        isTall() ? 1 : columns);
  }

  private boolean isTall() {
    return left.rows() > right.rows();
  }

  long size() {
    return (long) matrices * left.rows() * right.rows();
  }

  /**
   * The depth of a slice.
   *
   * @param indices how many a kernel has for each slice
   * @param wanted how many keep the engine busy
   * @param strands how many of them share the terms of one sum
   */
  long sliceDepth(long indices, long wanted, int strands) {
    long chain = depth / strands;
    long forAccuracy =
        Math.min(Math.ceilDiv(chain, LONGEST_CHAIN), MOST_PARTIALS / strands / size());
    long forSpeed =
        Math.min(
            wanted / indices,
            chain / (hardware == Hardware.JVM ? SHORTEST_CHAIN_ON_JVM : SHORTEST_CHAIN));
    long slices = Math.max(1, Math.max(forAccuracy, forSpeed));
    return Math.ceilDiv(depth, slices * strands) * strands;
  }

  View allocatePartials(long count) {
    return home.allocate(type, count, size());
  }
}
