package dev.kiln.array.product;

import dev.kiln.array.memory.View;

/**
 * One side of a product inside a kernel: a stack of matrices, each of whose rows is summed against
 * each row of the other side. So the right side is held transposed.
 */
record Factor(
    Object data, long offset, long matrixStride, int rows, long rowStride, long depthStride) {
  /** From a view of three axes, the last of which is summed. */
  static Factor of(View view) {
    long[] strides = view.layout().strides();
    return new Factor(
        view.storage().data,
        view.layout().offset(),
        view.shape()[0] == 1 ? 0 : strides[0],
        (int) view.shape()[1],
        strides[1],
        strides[2]);
  }

  /** The same numbers, with rows and depth exchanged. */
  Factor transposed(int depth) {
    return new Factor(data, offset, matrixStride, depth, depthStride, rowStride);
  }

  long startOf(long matrix, long row) {
    return offset + matrix * matrixStride + row * rowStride;
  }
}
