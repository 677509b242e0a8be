package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.WritableCells;
import dev.kiln.ops.Ops;
import java.util.stream.IntStream;

/**
 * Cuts objects at their necks, with no queue to flood them from.
 *
 * <p>Each pixel joins the neighbour toward which its distance from the background rises most
 * steeply. That makes a basin around each peak, and far too many, since a ridge of pixels is bumpy.
 * Then the passes between basins are taken from the highest down, and two basins merge if the lower
 * peak rises too little above the pass. Only this last step is serial, and it sees few passes.
 */
final class Watershed {
  /** The pixels of a row whose passes one index lists. */
  private static final int SPAN = 32;

  private final Voxels voxels;
  private final NdArray distances;
  private final Slots heights;
  private final float depth;

  private Watershed(NdArray distances, float depth) {
    this.distances = distances;
    this.depth = depth;
    voxels = Voxels.of(distances);
    heights = new Slots(distances);
  }

  /** Labels the parts of a mask's objects. */
  static NdArray split(NdArray mask, double depth, double... spacing) {
    Voxels voxels = Voxels.of(mask);
    double[] sizes = voxels.spacing(spacing);
    if (!(depth > 0)) {
      throw new IllegalArgumentException("the depth of a neck must be positive, not " + depth);
    }
    if (voxels.size() >= Slots.MOST) {
      throw new IllegalArgumentException(
          "a mask to split must have fewer than " + Slots.MOST + " pixels, not " + voxels.size());
    }
    NdArray placed = Stacks.withRoom(mask, 5, 2 * (mask.size() + 1) * Integer.BYTES);
    if (voxels.size() == 0) {
      return placed.newZeros(Type.INT, voxels.shape());
    }
    NdArray distances = Distances.of(placed, spacing);
    var watershed = new Watershed(distances, Math.max((float) depth, Float.MIN_NORMAL));
    NdArray numbers = watershed.climb(sizes);
    Labelled basins = Labelled.of(numbers.reshape(voxels.shape()));
    NdArray parts = basins.renumber(watershed.merge(basins));
    Stacks.release(numbers, distances);
    return parts;
  }

  /** The basin of each pixel. */
  private NdArray climb(double[] sizes) {
    // For each of the 27 steps, 1 over its length.
    float[] nearness = new float[27];
    for (int step = 0; step < nearness.length; step++) {
      double length =
          Math.hypot(
              (step / 9 - 1) * sizes[0],
              Math.hypot((step / 3 % 3 - 1) * sizes[1], (step % 3 - 1) * sizes[2]));
      nearness[step] = length == 0 ? 0 : (float) (1 / length);
    }
    var weights = new Slots(NdArray.of(nearness).beside(distances));
    var forest = new UnionFind(distances, (int) voxels.size());
    int width = voxels.width();
    int plane = width * voxels.height();
    distances
        .parallel()
        .forEach(
            width,
            voxels.height(),
            voxels.depth(),
            (x, y, z) -> {
              int at = z * plane + y * width + x;
              float height = heights.getFloat(at);
              if (height == 0) {
                forest.hang(at + 1, UnionFind.BACKGROUND);
                return;
              }
              int uphill = at;
              float steepest = -1;
              for (int dz = z == 0 ? 0 : -1; dz <= 1 && z + dz < voxels.depth(); dz++) {
                for (int dy = y == 0 ? 0 : -1; dy <= 1 && y + dy < voxels.height(); dy++) {
                  for (int dx = x == 0 ? 0 : -1; dx <= 1 && x + dx < width; dx++) {
                    int other = at + dz * plane + dy * width + dx;
                    float rise = heights.getFloat(other) - height;
                    float slope = rise * weights.getFloat(9 * dz + 3 * dy + dx + 13);
                    // Level ground leads to its first pixel. A diagonal step needs a way through
                    // the sides of pixels, or it could join two objects.
                    if ((rise > 0 || (rise == 0 && other < at))
                        && slope > steepest
                        && heights.getFloat(at + dx) > 0
                        && heights.getFloat(at + dy * width + dx) > 0) {
                      steepest = slope;
                      uphill = other;
                    }
                  }
                }
              }
              forest.join(at + 1, uphill + 1);
            });
    return forest.numbersFrom(1);
  }

  /** For each basin, the number of its part. */
  private int[] merge(Labelled basins) {
    float[] peaks = peaks(basins);
    int[] passes =
        passes(new Slots(basins.labels()), new Slots(NdArray.of(peaks).beside(distances)));
    int[] order = IntStream.range(0, passes.length / 3).toArray();
    int[] levels = IntStream.of(order).map(pass -> passes[3 * pass]).toArray();
    Ops.sort(Type.INT, Type.INT).descending().apply(levels, order);
    var parts = new UnionFind(NdArray.of(peaks), basins.count());
    for (int pass : order) {
      int one = parts.root(passes[3 * pass + 1]);
      int other = parts.root(passes[3 * pass + 2]);
      if (Math.min(peaks[one], peaks[other]) - Float.intBitsToFloat(passes[3 * pass]) < depth) {
        parts.join(one, other);
        peaks[Math.min(one, other)] = Math.max(peaks[one], peaks[other]);
      }
    }
    return parts.numbersFrom(UnionFind.BACKGROUND).toArray(Type.INT);
  }

  /** The greatest height of each basin. */
  private float[] peaks(Labelled basins) {
    var owners = new Slots(basins.labels());
    NdArray found = distances.newZeros(Type.INT, basins.count() + 1L);
    var negated = new Slots(found);
    // The bits of heights rise as they do.
    distances
        .parallel()
        .forEach(
            (int) voxels.size(),
            at -> {
              int key = -Float.floatToRawIntBits(heights.getFloat(at));
              if (key != 0 && key < negated.peek(owners.get(at))) {
                var _ = negated.lower(owners.get(at), key);
              }
            });
    int[] keys = found.toArray(Type.INT);
    float[] peaks = new float[keys.length];
    for (int basin = 0; basin < peaks.length; basin++) {
      peaks[basin] = Float.intBitsToFloat(-keys[basin]);
    }
    return peaks;
  }

  /**
   * The height's bits and the two basins of each pass that may lead to a merge, in the order of the
   * pixels. One round counts them, and the next writes them.
   */
  private int[] passes(Slots basins, Slots peaks) {
    int spans = Math.ceilDiv(voxels.width(), SPAN);
    NdArray starts =
        distances.newZeros(Type.INT, (long) spans * voxels.height() * voxels.depth() + 1);
    list(basins, peaks, new Slots(starts), distances.newZeros(Type.INT, 1).writableCells(), false);
    var counts = Ops.of(Type.INT);
    long count = starts.placed(counts.sum()).apply(starts.data()).longValue();
    if (3 * count > Slots.MOST) {
      throw new IllegalArgumentException("the mask has too many necks to split: " + count);
    }
    starts.placed(counts.exclusiveScan()).into(starts.data(), starts.data());
    NdArray passes =
        Stacks.withRoom(starts, 1, 3 * count * Integer.BYTES).newUninitialized(Type.INT, 3 * count);
    if (count > 0) {
      list(basins, peaks, new Slots(starts), passes.writableCells(), true);
    }
    return passes.toArray(Type.INT);
  }

  private void list(Slots basins, Slots peaks, Slots starts, WritableCells passes, boolean writes) {
    int width = voxels.width();
    int plane = width * voxels.height();
    int spans = Math.ceilDiv(width, SPAN);
    distances
        .parallel()
        .forEach(
            spans,
            voxels.height(),
            voxels.depth(),
            (span, y, z) -> {
              int own = (z * voxels.height() + y) * spans + span;
              int next = starts.get(own);
              for (int x = span * SPAN; x < Math.min(width, (span + 1) * SPAN); x++) {
                int at = z * plane + y * width + x;
                int basin = basins.get(at);
                for (int axis = 0; axis < 3 && basin != 0; axis++) {
                  int before =
                      at
                          - (axis == 0
                              ? Math.min(x, 1)
                              : axis == 1 ? Math.min(y, 1) * width : Math.min(z, 1) * plane);
                  int other = basins.get(before);
                  if (other == basin || other == 0) {
                    continue;
                  }
                  float height = Math.min(heights.getFloat(at), heights.getFloat(before));
                  // Merging only raises peaks, so a pass that is deep now stays so.
                  if (Math.min(peaks.getFloat(basin), peaks.getFloat(other)) - height < depth) {
                    if (writes) {
                      passes.setInt(3L * next, Float.floatToRawIntBits(height));
                      passes.setInt(3L * next + 1, basin);
                      passes.setInt(3L * next + 2, other);
                    }
                    next++;
                  }
                }
              }
              if (!writes) {
                starts.set(own, next);
              }
            });
  }
}
