package dev.kiln.array.product;

import dev.kiln.Scalar;
import dev.kiln.array.floating.Hardware;
import dev.kiln.array.memory.Stored;
import dev.kiln.array.memory.View;
import dev.kiln.parallel.code.Pinned;

/**
 * Works out each element of a product on its own, straight from the operands. That suits vectors
 * and thin or tiny matrices, which use each number too few times to be worth rearranging.
 */
final class DotProduct {
  /** Below this depth, a sum is not worth sharing among neighbouring indices. */
  private static final int DEEP = 256;

  /** A CPU fetches ahead along only so many rows of a matrix that is larger than its cache. */
  private static final int STREAMS = 32;

  private static final int CACHED = 1 << 18;

  /** The terms of a sum on one side. */
  private record Terms(Object data, long start, long stride) {
    float floatAt(long k) {
      return Stored.getFloat(data, start + k * stride);
    }

    double doubleAt(long k) {
      return Stored.getDouble(data, start + k * stride);
    }

    long longAt(long k) {
      return Stored.getLong(data, start + k * stride);
    }
  }

  /** One index's terms: of those in a range, every {@code step}th, after skipping some. */
  private record Share(long from, long to, int skipped, long step) {}

  private final Product product;

  DotProduct(Product product) {
    this.product = product;
  }

  View partials() {
    Factor longer = product.longer();
    Factor shorter = product.shorter();
    boolean liesAlongDepth = longer.depthStride() == 1 && shorter.depthStride() == 1;
    boolean isDeep = product.depth >= DEEP && product.size() <= Integer.MAX_VALUE;
    if (product.hardware == Hardware.JVM) {
      return liesAlongDepth && RowProduct.suits(product)
          ? RowProduct.partialsOf(product)
          : sideBySide(longer, shorter);
    }
    return liesAlongDepth && isDeep ? inStrands(longer, shorter) : sideBySide(longer, shorter);
  }

  /** Neighbouring indices take neighbouring rows of the longer side. */
  private View sideBySide(Factor longer, Factor shorter) {
    long depth = product.depth;
    boolean streams =
        product.hardware == Hardware.CPU
            && longer.rowStride() == 1
            && product.isThin()
            && longer.rows() * depth > CACHED;
    long slice = streams ? STREAMS : product.sliceDepth(product.size(), wantedIndices(), 1);
    View partials = product.allocatePartials(Math.ceilDiv(depth, slice));
    PartialResults target = product.targetIn(partials);
    Scalar type = product.type.scalar();
    // Knowing that, a CPU loads its lanes together.
    boolean isAdjacent = longer.rowStride() == 1;
    product.parallel.forEach(
        longer.rows(),
        Math.multiplyExact(product.matrices, shorter.rows()),
        (int) partials.shape()[0],
        (x, y, z) -> {
          int matrix = y / shorter.rows();
          int row = y % shorter.rows();
          long start =
              longer.startOf(matrix, 0) + x * (Pinned.of(isAdjacent) ? 1 : longer.rowStride());
          sum(
              type,
              new Terms(longer.data(), start, longer.depthStride()),
              new Terms(shorter.data(), shorter.startOf(matrix, row), shorter.depthStride()),
              new Share(z * slice, Math.min(z * slice + slice, depth), 0, 1),
              target.data(),
              target.position(z, matrix, x, row));
        });
    return partials;
  }

  /** Neighbouring indices take neighbouring terms of one sum, and each gives a partial result. */
  private View inStrands(Factor longer, Factor shorter) {
    int strands = product.hardware == Hardware.CPU ? 16 : 32;
    long depth = product.depth;
    long slice = product.sliceDepth(product.size() * strands, wantedIndices(), strands);
    int slices = (int) Math.ceilDiv(depth, slice);
    View partials = product.allocatePartials((long) slices * strands);
    PartialResults target = product.targetIn(partials);
    Scalar type = product.type.scalar();
    int matrices = product.matrices;
    // Knowing that, a translation lets neighbouring rows share their loads from the vector.
    boolean isVector = shorter.rows() == 1;
    product.parallel.forEach(
        strands,
        longer.rows() * shorter.rows(),
        Math.multiplyExact(slices, matrices),
        (x, y, z) -> {
          int nearRows = Pinned.of(isVector) ? 1 : shorter.rows();
          int near = y % nearRows;
          int far = y / nearRows;
          int matrix = z % matrices;
          long part = z / matrices;
          sum(
              type,
              new Terms(longer.data(), longer.startOf(matrix, far), 1),
              new Terms(shorter.data(), shorter.startOf(matrix, near), 1),
              new Share(part * slice, Math.min(part * slice + slice, depth), x, strands),
              target.data(),
              target.position(part * strands + x, matrix, far, near));
        });
    return partials;
  }

  private long wantedIndices() {
    return product.hardware == Hardware.GPU ? 1 << 18 : 1 << 10;
  }

  private static void sum(Scalar type, Terms a, Terms b, Share share, Object target, long at) {
    if (type == Scalar.FLOAT) {
      Stored.setFloat(target, at, floatSum(a, b, share));
    } else if (type == Scalar.DOUBLE) {
      Stored.setDouble(target, at, doubleSum(a, b, share));
    } else {
      long sum = 0;
      for (long k = share.from + share.skipped; k < share.to; k += share.step) {
        sum += a.longAt(k) * b.longAt(k);
      }
      Stored.setLong(target, at, sum);
    }
  }

  /**
   * Four sums are under way at once, since each step must wait for its last one. The first loop has
   * the same bounds for all strands, so that a CPU's lanes stay together.
   */
  private static float floatSum(Terms a, Terms b, Share share) {
    long step = share.step;
    float first = 0;
    float second = 0;
    float third = 0;
    float fourth = 0;
    long done = share.from;
    for (; done <= share.to - 4 * step; done += 4 * step) {
      long k = done + share.skipped;
      first = Math.fma(a.floatAt(k), b.floatAt(k), first);
      second = Math.fma(a.floatAt(k + step), b.floatAt(k + step), second);
      third = Math.fma(a.floatAt(k + 2 * step), b.floatAt(k + 2 * step), third);
      fourth = Math.fma(a.floatAt(k + 3 * step), b.floatAt(k + 3 * step), fourth);
    }
    for (long k = Math.min(done, share.to) + share.skipped; k < share.to; k += step) {
      first = Math.fma(a.floatAt(k), b.floatAt(k), first);
    }
    return (first + second) + (third + fourth);
  }

  private static double doubleSum(Terms a, Terms b, Share share) {
    long step = share.step;
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    long done = share.from;
    for (; done <= share.to - 4 * step; done += 4 * step) {
      long k = done + share.skipped;
      first = Math.fma(a.doubleAt(k), b.doubleAt(k), first);
      second = Math.fma(a.doubleAt(k + step), b.doubleAt(k + step), second);
      third = Math.fma(a.doubleAt(k + 2 * step), b.doubleAt(k + 2 * step), third);
      fourth = Math.fma(a.doubleAt(k + 3 * step), b.doubleAt(k + 3 * step), fourth);
    }
    for (long k = Math.min(done, share.to) + share.skipped; k < share.to; k += step) {
      first = Math.fma(a.doubleAt(k), b.doubleAt(k), first);
    }
    return (first + second) + (third + fourth);
  }
}
