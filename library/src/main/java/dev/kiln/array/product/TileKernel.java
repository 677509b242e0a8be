package dev.kiln.array.product;

import dev.kiln.Buffer;
import dev.kiln.Capabilities;
import dev.kiln.Context;
import dev.kiln.Kernel;
import dev.kiln.Scalar;
import dev.kiln.internal.dispatch.OpenPrograms;
import dev.kiln.source.Source;
import java.util.List;

/**
 * One form of {@code product.cl}. That is OpenCL C, since Java cannot name tensor cores, or copies
 * that run in the background.
 *
 * @param result the same as the type, or floats for halves
 * @param generation NVIDIA's, whose assembly it may use. With 0, it runs on any device
 */
record TileKernel(Scalar type, Scalar result, int generation, Tile tile) {
  static final int CHUNK_BYTES = 16;

  /** The first generations with copies in the background, and with whole tiles of doubles. */
  static final int AMPERE = 8;

  private static final int HOPPER = 9;
  private static final int WARP = 32;
  private static final int OPEN_PROGRAMS = 256;

  /** The sums of a group and of each warp, and how many slabs local memory holds. */
  record Tile(int rows, int columns, int warpRows, int warpColumns, int slabs) {
    private static final Tile SMALL = new Tile(64, 64, 32, 32, 3);

    /** From the largest that NVIDIA's registers hold to the smallest. */
    static List<Tile> allFor(Scalar type, int generation) {
      if (type == Scalar.HALF) {
        return List.of(new Tile(128, 128, 64, 64, 3), new Tile(128, 128, 64, 64, 2), SMALL);
      }
      return type == Scalar.DOUBLE && generation < HOPPER
          ? List.of(SMALL)
          : List.of(new Tile(128, 64, 64, 32, 3), SMALL);
    }

    int items() {
      return WARP * (rows / warpRows) * (columns / warpColumns);
    }

    long countIn(int matrices, int height, int width) {
      return (long) matrices * Math.ceilDiv(height, rows) * Math.ceilDiv(width, columns);
    }

    boolean fits(Capabilities device) {
      return 4L * CHUNK_BYTES * (rows + columns) * slabs <= device.localMemory()
          && items() <= device.maxWorkGroupSize();
    }
  }

  /** A stack of matrices, measured in chunks from the start of the buffer's allocation. */
  record Chunks(Buffer<?> buffer, long start, long matrixStride, long rowStride) {}

  /** The lengths of a product. A slice is a whole number of chunks. */
  record Extent(int matrices, int rows, int columns, int depth, int slice) {}

  /** Queues the product, unless the device cannot run groups as large as the tile's. */
  boolean run(Chunks left, Chunks right, Buffer<?> to, Extent extent) {
    Context context = to.context();
    try (var lease = OpenPrograms.lease(context, toString(), source(), OPEN_PROGRAMS)) {
      Kernel kernel = lease.program.kernel("product");
      if (kernel.maxWorkGroupSize() < tile.items()) {
        return false;
      }
      long tiles = tile.countIn(extent.matrices, extent.rows, extent.columns);
      kernel
          .bind(
              left.buffer.whole(),
              left.start,
              left.matrixStride,
              left.rowStride,
              right.buffer.whole(),
              right.start,
              right.matrixStride,
              right.rowStride,
              to.whole(),
              extent.matrices,
              extent.rows,
              extent.columns,
              extent.depth,
              extent.slice)
          .over(tiles * Math.ceilDiv(extent.depth, extent.slice) * tile.items())
          .local(tile.items())
          .run();
      return true;
    }
  }

  /** Floats never take the tensor cores, which would drop half their digits. */
  private Source source() {
    return Source.resource(TileKernel.class, "product.cl")
        .define("BYTES", type.bytes())
        .define("SUM", type == Scalar.DOUBLE ? "double" : "float")
        .define("RESULT", result == Scalar.HALF ? "ushort" : result.typeName())
        .define("RESULT_BYTES", result.bytes())
        .define(
            "TENSOR_CORES", type == Scalar.HALF || (type == Scalar.DOUBLE && generation >= HOPPER))
        .define("COPIES_IN_BACKGROUND", generation >= AMPERE)
        .define("ROWS", tile.rows)
        .define("COLUMNS", tile.columns)
        .define("WARP_ROWS", tile.warpRows)
        .define("WARP_COLUMNS", tile.warpColumns)
        .define("SLABS", tile.slabs)
        .define("ITEMS", tile.items());
  }
}
