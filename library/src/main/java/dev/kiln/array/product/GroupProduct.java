package dev.kiln.array.product;

import dev.kiln.Buffer;
import dev.kiln.Capabilities;
import dev.kiln.Context;
import dev.kiln.Scalar;
import dev.kiln.array.memory.Stored;
import dev.kiln.array.memory.View;
import dev.kiln.array.product.TileKernel.Chunks;
import dev.kiln.array.product.TileKernel.Extent;
import dev.kiln.array.product.TileKernel.Tile;
import dev.kiln.internal.device.ClDevice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out a product on a GPU, where each group has a tile of the result.
 *
 * <p>The kernel reads both sides row by row, in aligned <em>chunks</em> of sixteen bytes. A side
 * that does not lie like that is copied first, with zeros to fill up its rows.
 */
final class GroupProduct {
  private static final int GROUPS_PER_UNIT = 2;

  /** The kernel counts in ints, and goes a little past the end of a side. */
  private static final int LONGEST = Integer.MAX_VALUE - 1024;

  private final Product product;
  private final Context context;
  private final int perChunk;
  private final List<View> copies = new ArrayList<>();

  private GroupProduct(Product product, Context context) {
    this.product = product;
    this.context = context;
    perChunk = TileKernel.CHUNK_BYTES / product.type.byteSize();
  }

  /** Null if the device cannot run the kernel, or has no room for all that it needs. */
  static @Nullable View partialsOf(Product product) {
    Context context = product.home.context();
    if (context == null || Math.max(product.depth, product.longer().rows()) > LONGEST) {
      return null;
    }
    var grouped = new GroupProduct(product, context);
    try {
      int generation = ((ClDevice) context.device()).ptxGeneration();
      View partials = generation >= TileKernel.AMPERE ? grouped.partials(generation) : null;
      return partials != null || product.type.scalar() == Scalar.HALF
          ? partials
          : grouped.partials(0);
    } finally {
      grouped.copies.forEach(View::free);
    }
  }

  /** With the largest tile that keeps the device busy. */
  private @Nullable View partials(int generation) {
    Capabilities device = context.device().capabilities();
    Scalar type = product.type.scalar();
    if (type == Scalar.DOUBLE && !device.hasDoubles()) {
      return null;
    }
    List<Tile> tiles = Tile.allFor(type, generation);
    int rows = product.left.rows();
    int columns = product.right.rows();
    for (Tile tile : tiles) {
      long count = tile.countIn(product.matrices, rows, columns);
      long wanted = (long) GROUPS_PER_UNIT * device.computeUnits();
      boolean isTooLarge =
          count < wanted || rows <= tile.rows() / 2 || columns <= tile.columns() / 2;
      if (!tile.fits(device) || (isTooLarge && !tile.equals(tiles.getLast()))) {
        continue;
      }
      int slice = Math.ceilDiv((int) product.sliceDepth(count, wanted, 1), perChunk) * perChunk;
      Scalar result = type == Scalar.HALF && slice < product.depth ? Scalar.FLOAT : type;
      var kernel = new TileKernel(type, result, generation, tile);
      if (generation == 0 || TileTrial.passes(kernel, context)) {
        return run(kernel, new Extent(product.matrices, rows, columns, (int) product.depth, slice));
      }
    }
    return null;
  }

  private @Nullable View run(TileKernel kernel, Extent extent) {
    Chunks left = inChunks(product.left, extent.depth());
    Chunks right = inChunks(product.right.transposed(extent.depth()), extent.columns());
    if (left == null || right == null) {
      return null;
    }
    int slices = Math.ceilDiv(extent.depth(), extent.slice());
    View partials = product.home.allocate(kernel.result(), slices, product.size());
    if (partials.storage().data instanceof Buffer<?> to && kernel.run(left, right, to, extent)) {
      return partials;
    }
    partials.free();
    return null;
  }

  private @Nullable Chunks inChunks(Factor side, int length) {
    if (!(side.data() instanceof Buffer<?> buffer)) {
      return null;
    }
    long start = buffer.byteOffset() + side.offset() * product.type.byteSize();
    if (side.depthStride() == 1
        && start % TileKernel.CHUNK_BYTES == 0
        && (side.matrixStride() | side.rowStride() | length) % perChunk == 0) {
      return new Chunks(
          buffer,
          start / TileKernel.CHUNK_BYTES,
          side.matrixStride() / perChunk,
          side.rowStride() / perChunk);
    }
    int matrices = side.matrixStride() == 0 ? 1 : product.matrices;
    int width = Math.ceilDiv(length, perChunk) * perChunk;
    View copy = product.home.allocate(product.type, matrices, side.rows(), width);
    copies.add(copy);
    if (!(copy.storage().data instanceof Buffer<?> to)) {
      return null;
    }
    Scalar type = product.type.scalar();
    product.parallel.forEach(
        width,
        side.rows(),
        matrices,
        (x, y, z) -> {
          long from = side.startOf(z, y) + Math.min(x, length - 1) * side.depthStride();
          long at = ((long) z * side.rows() + y) * width + x;
          long kept = x < length ? -1 : 0;
          if (type == Scalar.HALF) {
            Stored.setShort(to, at, (short) (Stored.getShort(buffer, from) & kept));
          } else if (type == Scalar.FLOAT) {
            Stored.setInt(to, at, (int) (Stored.getInt(buffer, from) & kept));
          } else {
            Stored.setLong(to, at, Stored.getLong(buffer, from) & kept);
          }
        });
    return inChunks(Factor.of(copy), width);
  }
}
