package dev.kiln.array.product;

import dev.kiln.array.floating.Precision;
import dev.kiln.array.memory.View;

/**
 * Works out each element of a product on the JVM, where both sides lie along the depth in Java
 * arrays. Loops over ints let the JIT drop its checks, which makes them several times as fast as
 * those of {@link DotProduct}.
 */
final class RowProduct {
  private static final int WANTED_TASKS = 32;

  private RowProduct() {}

  static boolean suits(Product product) {
    Object left = product.left.data();
    return (left instanceof float[] || left instanceof double[])
        && left.getClass() == product.right.data().getClass();
  }

  static View partialsOf(Product product) {
    Factor longer = product.longer();
    Factor shorter = product.shorter();
    long slice = product.sliceDepth(product.size(), WANTED_TASKS, 1);
    View partials = product.allocatePartials(Math.ceilDiv(product.depth, slice));
    PartialResults target = product.targetIn(partials);
    Precision precision = Precision.of(product.type);
    product.parallel.forEach(
        longer.rows(),
        product.matrices,
        (int) partials.shape()[0],
        (far, matrix, part) -> {
          int a = (int) (longer.startOf(matrix, far) + part * slice);
          int terms = (int) Math.min(slice, product.depth - part * slice);
          for (int near = 0; near < shorter.rows(); near++) {
            int b = (int) (shorter.startOf(matrix, near) + part * slice);
            double sum =
                longer.data() instanceof float[] floats
                    ? sum(floats, a, (float[]) shorter.data(), b, terms)
                    : sum((double[]) longer.data(), a, (double[]) shorter.data(), b, terms);
            precision.set(target.data(), target.position(part, matrix, far, near), sum);
          }
        });
    return partials;
  }

  /** Four sums are under way at once, since each step must wait for its last one. */
  private static float sum(float[] left, int a, float[] right, int b, int terms) {
    float first = 0, second = 0, third = 0, fourth = 0;
    int k = 0;
    for (; k < terms - 3; k += 4) {
      first += left[a + k] * right[b + k];
      second += left[a + k + 1] * right[b + k + 1];
      third += left[a + k + 2] * right[b + k + 2];
      fourth += left[a + k + 3] * right[b + k + 3];
    }
    for (; k < terms; k++) {
      first += left[a + k] * right[b + k];
    }
    return (first + second) + (third + fourth);
  }

  private static double sum(double[] left, int a, double[] right, int b, int terms) {
    double first = 0, second = 0, third = 0, fourth = 0;
    int k = 0;
    for (; k < terms - 3; k += 4) {
      first += left[a + k] * right[b + k];
      second += left[a + k + 1] * right[b + k + 1];
      third += left[a + k + 2] * right[b + k + 2];
      fourth += left[a + k + 3] * right[b + k + 3];
    }
    for (; k < terms; k++) {
      first += left[a + k] * right[b + k];
    }
    return (first + second) + (third + fourth);
  }
}
