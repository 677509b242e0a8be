package dev.kiln.array.product;

import dev.kiln.array.floating.Precision;
import dev.kiln.array.floating.Reals;
import dev.kiln.array.memory.View;

/**
 * Works out a product with a tile of the result in vector registers, as suits a CPU's driver.
 *
 * <p>Both sides are first copied into <em>panels</em> of a few rows, in which the numbers of one
 * depth lie together. Whatever the operands' strides, a tile then reads two panels from start to
 * end, and neighbouring indices read neighbouring numbers.
 */
final class TileProduct {
  /** The left panels that take turns with one right panel should stay in the last cache. */
  private static final long BAND_BYTES = 2 << 20;

  private static final int LEAST_BAND = 16;
  private static final int WANTED_TILES = 64;

  /** Sixteen floats are two vectors of AVX2, so the sums take twelve of its sixteen registers. */
  private static final int ROWS = 6;

  private static final int LANES = 16;

  /** A side in panels. The last is filled up with copies of the last row. */
  private record Panels(Object data, int count, long matrixStride) {}

  private final Product product;
  private final Precision precision;
  private final int depth;

  TileProduct(Product product) {
    this.product = product;
    precision = Precision.of(product.type);
    depth = (int) product.depth;
  }

  View partials() {
    View left = pack(product.left, ROWS);
    View right = pack(product.right, LANES);
    View partials = multiply(panelsIn(left), panelsIn(right), precision, depth);
    left.free();
    right.free();
    return partials;
  }

  private View pack(Factor side, int width) {
    int matrices = side.matrixStride() == 0 ? 1 : product.matrices;
    int panels = Math.ceilDiv(side.rows(), width);
    View packed = product.home.allocate(product.type, matrices, panels, depth, width);
    Object to = packed.storage().data;
    Precision precision = this.precision;
    int depth = this.depth;
    product.parallel.forEach(
        width,
        depth,
        Math.multiplyExact(matrices, panels),
        (x, k, z) -> {
          long row = Math.min((long) (z % panels) * width + x, side.rows() - 1);
          long from = side.startOf(z / panels, row) + k * side.depthStride();
          precision.set(to, ((long) z * depth + k) * width + x, precision.get(side.data(), from));
        });
    return packed;
  }

  private static Panels panelsIn(View packed) {
    long matrixStride = packed.shape()[0] == 1 ? 0 : packed.layout().strides()[0];
    return new Panels(packed.storage().data, (int) packed.shape()[1], matrixStride);
  }

  private View multiply(Panels left, Panels right, Precision precision, int depth) {
    int matrices = product.matrices;
    int rows = product.left.rows();
    int columns = product.right.rows();
    long tiles = (long) matrices * left.count * right.count;
    int slice = (int) product.sliceDepth(tiles, WANTED_TILES, 1);
    View partials = product.allocatePartials(Math.ceilDiv(depth, slice));
    Object to = partials.storage().data;
    long fitting = Math.max(LEAST_BAND, BAND_BYTES / precision.bytes() / ROWS / slice);
    int bands = (int) Math.ceilDiv(left.count, fitting);
    int band = Math.ceilDiv(left.count, bands);
    product.parallel.forEach(
        LANES,
        Math.toIntExact((long) bands * band * right.count),
        Math.toIntExact(partials.shape()[0] * matrices),
        (lane, y, z) -> {
          int down = y / band / right.count * band + y % band;
          int across = y / band % right.count;
          if (down >= left.count) {
            return;
          }
          long a = z % matrices * left.matrixStride + (long) down * depth * ROWS;
          long b = z % matrices * right.matrixStride + (long) across * depth * LANES + lane;
          Reals sums = precision.zeros(8);
          long first = (long) (z / matrices) * slice;
          long end = Math.min(first + slice, depth);
          for (long k = first; k < end; k++) {
            double factor = precision.get(right.data, b + k * LANES);
            for (int i = 0; i < ROWS; i++) {
              double term = precision.get(left.data, a + k * ROWS + i);
              sums.set(i, precision.fma(term, factor, sums.get(i)));
            }
          }
          long column = (long) across * LANES + lane;
          for (int i = 0; i < ROWS; i++) {
            long row = (long) down * ROWS + i;
            if (row < rows && column < columns) {
              precision.set(to, ((long) z * rows + row) * columns + column, sums.get(i));
            }
          }
        });
    return partials;
  }
}
