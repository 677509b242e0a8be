package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import java.util.Arrays;

/** Convolves with weights that do not separate. Those that are 0 take no part. */
final class Convolution {
  private final float[] factors;
  private final int depth;
  private final int height;
  private final int width;

  private Convolution(NdArray weights) {
    factors = weights.toArray(Type.FLOAT);
    depth = (int) Stacks.of(weights).shape(0);
    height = (int) weights.shape(-2);
    width = (int) weights.shape(-1);
  }

  static NdArray of(NdArray picture, Edge edge, NdArray weights) {
    NdArray result = picture.newUninitialized(Type.FLOAT, picture.shape());
    if (Stacks.isOnHost(picture)) {
      new Convolution(weights).byRows(HostRows.plain(picture), edge, result);
    } else {
      new Convolution(weights).byVoxels(Stacks.of(picture), edge, Stacks.of(result));
    }
    return result;
  }

  private void byVoxels(NdArray stack, Edge edge, NdArray result) {
    var in = Continued.of(stack, edge, depth / 2, height / 2, width / 2);
    WritableCells out = result.writableCells();
    Stacks.forEachVoxel(
        result,
        (x, y, z) -> {
          float sum = 0;
          for (int k = 0; k < depth; k++) {
            for (int j = 0; j < height; j++) {
              for (int i = 0; i < width; i++) {
                float factor = factors[(k * height + j) * width + i];
                if (factor != 0) {
                  sum +=
                      factor
                          * in.getFloat(z + depth / 2 - k, y + height / 2 - j, x + width / 2 - i);
                }
              }
            }
          }
          out.setFloat(z, y, x, sum);
        });
  }

  private void byRows(NdArray picture, Edge edge, NdArray result) {
    var bands = new Bands(picture, edge, mirrored(depth), mirrored(height), mirrored(width));
    bands.forEach(() -> {
      Rows<float[]> in = bands.floats();
      var out = new HostRows(result);
      float[] sums = new float[(int) result.shape(-1)];
      return (z, y) -> {
        Arrays.fill(sums, 0);
        for (int line = 0; line < depth * height; line++) {
          float[] row = in.at(z + depth / 2 - line / height, y + height / 2 - line % height);
          for (int i = 0; i < width; i++) {
            float factor = factors[line * width + i];
            if (factor != 0) {
              RowLoops.addProducts(sums, factor, in.shifted(row, width - 1 - i, sums.length));
            }
          }
        }
        out.write(z, y, sums);
      };
    });
  }

  private static Window mirrored(int size) {
    return new Window(-((size - 1) / 2), size / 2, 1);
  }
}
