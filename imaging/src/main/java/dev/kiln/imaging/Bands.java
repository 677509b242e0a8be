package dev.kiln.imaging;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.parallel.Parallel;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Shares a filter on the host among the cores. Each takes a band of rows through the planes, so
 * that the rows under its window are converted and continued past the edges only once, and stay in
 * its cache.
 */
final class Bands {
  /** Does the work for a row of the result. */
  interface Worker {
    void make(int z, int y);
  }

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** The most that a core should keep. */
  private static final long MOST_BYTES = 32 << 20;

  /** A band is so many times as high as the rows that it shares with the next. */
  private static final int TIMES_SHARED = 6;

  private final NdArray picture;
  private final Voxels voxels;
  private final Window deep;
  private final Window high;
  private final Window wide;
  private final Line planes;
  private final Line rows;
  private final Line columns;
  private final int band;
  private final int slab;

  /** The picture is {@link HostRows#plain}, and the windows are along z, y and x. */
  Bands(NdArray picture, Edge edge, Window deep, Window high, Window wide) {
    this.picture = picture;
    this.deep = deep;
    this.high = high;
    this.wide = wide;
    voxels = Voxels.of(picture);
    planes = Line.of(voxels.depth(), edge, deep.span());
    rows = Line.of(voxels.height(), edge, high.span());
    columns = Line.of(voxels.width(), edge, wide.span());
    int height = Math.max(1, voxels.height());
    int highest = deep.span() > 1 ? Math.max(16, TIMES_SHARED * (high.span() - 1)) : height;
    int slabs = deep.span() > 1 ? 1 : Math.clamp(voxels.depth(), 1, 4 * CORES);
    int shares = Math.clamp(height / (TIMES_SHARED * CORES * high.span()), 1, 4) * CORES;
    int bands = Math.max(Math.ceilDiv(height, highest), Math.ceilDiv(shares, slabs));
    band = Math.ceilDiv(height, slabs == 1 ? Math.ceilDiv(bands, CORES) * CORES : bands);
    slab = Math.max(1, Math.ceilDiv(voxels.depth(), slabs));
  }

  /** Whether the rows under the window are few enough to keep, and mostly the picture's own. */
  boolean areModest() {
    long bytes = (long) Float.BYTES * rowLength() * rowsKept() * planesKept();
    return bytes <= MOST_BYTES
        && high.span() <= 2L * voxels.height() + 16
        && wide.span() <= 2L * voxels.width() + 16;
  }

  /** How many rows of each plane a window through the planes comes back to. */
  int rowsKept() {
    return deep.span() > 1 ? band + high.span() - 1 : high.span();
  }

  /** How many planes are made together, so that they share the rows that they fetch. */
  int abreast() {
    return deep.span() > 1 ? 4 : 1;
  }

  private int planesKept() {
    return Math.min(deep.span() + abreast() - 1, voxels.depth() + 1);
  }

  private int rowLength() {
    return voxels.width() + wide.span() - 1;
  }

  /** Makes a worker for each band, and gives it each of the band's rows. */
  void forEach(Supplier<Worker> workers) {
    if (voxels.size() == 0) {
      return;
    }
    int bands = Math.ceilDiv(voxels.height(), band);
    Parallel.on(Engine.JAVA)
        .forEach(
            bands * Math.ceilDiv(voxels.depth(), slab),
            task -> {
              Worker worker = workers.get();
              int front = task / bands * slab;
              int top = task % bands * band;
              int back = Math.min(front + slab, voxels.depth());
              for (int first = front; first < back; first += abreast()) {
                for (int y = top; y < Math.min(top + band, voxels.height()); y++) {
                  for (int z = first; z < Math.min(first + abreast(), back); z++) {
                    worker.make(z, y);
                  }
                }
              }
            });
  }

  /** The continued picture as floats. Each row starts under the first tap of the first window. */
  Rows<float[]> floats() {
    var in = new HostRows(picture);
    int[] ends = ends();
    return continued(
        Type.FLOAT,
        (z, y, row) -> {
          if (!planes.holds(z) || !rows.holds(y)) {
            Arrays.fill(row, 0);
            return;
          }
          in.read(planes.inside(z), rows.inside(y), row, -wide.first());
          for (int i = 0; i < ends.length; i += 2) {
            row[ends[i]] = ends[i + 1] < 0 ? 0 : row[ends[i + 1]];
          }
        });
  }

  /** As {@link #floats}, but as the keys of an {@link Ordering}. */
  Rows<int[]> keys(int flip) {
    var in = new HostRows(picture);
    int[] ends = ends();
    return continued(
        Type.INT,
        (z, y, row) -> {
          if (!planes.holds(z) || !rows.holds(y)) {
            Arrays.fill(row, flip);
            return;
          }
          in.read(planes.inside(z), rows.inside(y), row, -wide.first(), flip);
          for (int i = 0; i < ends.length; i += 2) {
            row[ends[i]] = ends[i + 1] < 0 ? flip : row[ends[i + 1]];
          }
        });
  }

  /** Each index of a continued row that lies past an end, and then its sample's index or -1. */
  private int[] ends() {
    int before = -wide.first();
    int[] ends = new int[2 * (wide.span() - 1)];
    for (int i = 0; i < wide.span() - 1; i++) {
      int x = i < before ? i - before : voxels.width() + i - before;
      ends[2 * i] = before + x;
      ends[2 * i + 1] = columns.holds(x) ? before + columns.inside(x) : -1;
    }
    return ends;
  }

  /** Under a window longer than an axis, all indices that stand for one row share it. */
  private <A> Rows<A> continued(Type<A> type, Rows.Action<A> reader) {
    boolean foldsPlanes = planesKept() > voxels.depth();
    boolean foldsRows = rowsKept() > voxels.height();
    int kept = foldsRows ? voxels.height() + 1 : rowsKept();
    return new Rows<>(type, rowLength(), planesKept(), kept, reader) {
      @Override
      A at(int z, int y) {
        return super.at(foldsPlanes ? folded(planes, z) : z, foldsRows ? folded(rows, y) : y);
      }
    };
  }

  private static int folded(Line line, int index) {
    return line.holds(index) ? line.inside(index) : line.length();
  }
}
