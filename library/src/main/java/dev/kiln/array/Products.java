package dev.kiln.array;

import dev.kiln.Type;
import dev.kiln.array.floating.Hardware;
import dev.kiln.array.floating.Precision;
import dev.kiln.array.floating.Routed;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.Shapes;
import dev.kiln.array.memory.View;
import dev.kiln.array.product.Product;
import java.util.Arrays;
import java.util.function.Function;

/** NumPy's rules for the shapes and types of a matrix product. */
final class Products {
  private Products() {}

  static NdArray matmul(NdArray left, NdArray right) {
    return matmul(left, right, Hardware::of);
  }

  /** Tests pass another engine's hardware, to try its kernels anywhere. */
  static NdArray matmul(NdArray left, NdArray right, Function<Home, Hardware> hardware) {
    long[] shape = shapeOf(left, right);
    if (left.isComplex() || right.isComplex()) {
      return ofComplex(left, right);
    }
    Type<?> type = View.typeOf(Promotion.common(left.type().scalar(), right.type().scalar()));
    Home home = left.home().with(right.home());
    long size = Shapes.size(shape);
    long depth = left.shape(-1);
    if (size == 0 || depth == 0) {
      return (home.equals(left.home()) ? left : right).newZeros(type, shape);
    }
    Type<?> summed =
        !type.scalar().isFloating() ? Type.LONG : type.equals(Type.DOUBLE) ? type : Type.FLOAT;
    NdArray a = left.rank() == 1 ? left.newAxis(0) : left;
    NdArray b = right.rank() == 1 ? right.newAxis(1) : right;
    // Products of like size cost alike only if their numbers are used about as often.
    double steps = (double) size * depth;
    double reuse = steps / (size + a.size() + b.size());
    var routed =
        new Routed(
            "matmul of " + summed + " with reuse 4^" + Math.max(0, Math.getExponent(reuse) / 2),
            Precision.of(summed),
            (long) (steps / Math.max(1, reuse)),
            (int) Math.clamp(reuse / 8, 1, 1 << 20),
            summed.byteSize(),
            place -> multiply(a.in(place), b.in(place), summed, hardware.apply(place)));
    return as(type, new NdArray(routed.runFor(home))).reshape(shape);
  }

  private static NdArray ofComplex(NdArray a, NdArray b) {
    if (!a.isComplex()) {
      return NdArray.complex(a.matmul(b.real()), a.matmul(b.imaginary()));
    }
    if (!b.isComplex()) {
      return NdArray.complex(a.real().matmul(b), a.imaginary().matmul(b));
    }
    return NdArray.complex(
        a.real().matmul(b.real()).minus(a.imaginary().matmul(b.imaginary())),
        a.real().matmul(b.imaginary()).plus(a.imaginary().matmul(b.real())));
  }

  private static NdArray as(Type<?> type, NdArray array) {
    return array.type().equals(type) ? array : array.astype(type);
  }

  private static View multiply(NdArray a, NdArray b, Type<?> summed, Hardware hardware) {
    View partials = null;
    if (hardware == Hardware.GPU && a.type().equals(Type.HALF) && b.type().equals(Type.HALF)) {
      partials = product(a, b, hardware).partialsFromGroups();
    }
    if (partials == null) {
      partials = product(as(summed, a), as(summed, b), hardware).partials();
    }
    if (partials.shape()[0] == 1) {
      return partials;
    }
    View sum = new NdArray(partials).sum(0).dense().view();
    partials.free();
    return sum;
  }

  private static Product product(NdArray a, NdArray b, Hardware hardware) {
    long[] stack = Shapes.broadcast(stackOf(a), stackOf(b));
    // Matrices that share the right side are the rows of one taller matrix.
    boolean isOneProduct = Shapes.size(stackOf(b)) == 1 && a.view().layout().isDense();
    NdArray left = isOneProduct ? a.reshape(1, -1, a.shape(-1)) : stacked(a, stack);
    NdArray right = stacked(b, isOneProduct ? stackOf(b) : stack);
    return new Product(left.view(), right.view(), hardware);
  }

  private static NdArray stacked(NdArray array, long[] stack) {
    long rows = array.shape(-2);
    long columns = array.shape(-1);
    return array.broadcastTo(appended(appended(stack, rows), columns)).reshape(-1, rows, columns);
  }

  private static long[] shapeOf(NdArray left, NdArray right) {
    if (left.rank() == 0 || right.rank() == 0) {
      throw refusal(left, right, "each needs an axis; for a number, use times");
    }
    long depth = right.shape(right.rank() == 1 ? 0 : -2);
    if (left.shape(-1) != depth) {
      throw refusal(
          left,
          right,
          "the first has %d columns, and the second %d rows".formatted(left.shape(-1), depth));
    }
    long[] shape;
    try {
      shape = Shapes.broadcast(stackOf(left), stackOf(right));
    } catch (IllegalArgumentException _) {
      throw refusal(left, right, "their leading axes do not broadcast");
    }
    long matrices = Shapes.size(shape);
    long rows = left.rank() == 1 ? 1 : left.shape(-2);
    long columns = right.rank() == 1 ? 1 : right.shape(-1);
    if ((double) matrices * Math.max(rows, columns) > Integer.MAX_VALUE) {
      throw refusal(
          left, right, "it would have 2^31 rows or columns, or more, in all; multiply slices");
    }
    shape = left.rank() == 1 ? shape : appended(shape, rows);
    return right.rank() == 1 ? shape : appended(shape, columns);
  }

  private static IllegalArgumentException refusal(NdArray left, NdArray right, String reason) {
    return new IllegalArgumentException(
        "the shapes %s and %s have no matrix product: %s"
            .formatted(Shapes.text(left.shape()), Shapes.text(right.shape()), reason));
  }

  private static long[] stackOf(NdArray array) {
    return Arrays.copyOf(array.shape(), Math.max(0, array.rank() - 2));
  }

  private static long[] appended(long[] shape, long side) {
    return Shapes.inserted(shape, shape.length, side);
  }
}
