package dev.kiln.imaging;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.NdArray;
import dev.kiln.imaging.Resampler.Extent;
import dev.kiln.parallel.Body;
import dev.kiln.parallel.Parallel;
import java.util.Arrays;

/**
 * A {@link Resampler} on the host, with the same bits. Most places have all their neighbours inside
 * the stack, and are read straight from an array. Only the rest go through its edges.
 */
final class RowResampler {
  private final Resampler general;
  private final boolean isCubic;
  private final boolean isDeep;
  private final int width;
  private final int plane;

  private RowResampler(Resampler general, boolean isCubic) {
    this.general = general;
    this.isCubic = isCubic;
    isDeep = general.extent() == Extent.STACK;
    width = general.columns().length();
    plane = width * general.rows().length();
  }

  /** Fills a stack that {@link HostRows} can write, from a source that fits in a Java array. */
  static void fill(NdArray result, Resampler general, NdArray source, Interpolation method) {
    var in = new RowResampler(general, method == Interpolation.CUBIC);
    int width = (int) result.shape(2);
    Body.OfPixel rows;
    if (method == Interpolation.NEAREST) {
      Ordering ordering = Ordering.of(source.type());
      Cells cells = source.cells();
      rows =
          (y, z) -> {
            int[] keys = new int[width];
            Arrays.setAll(keys, x -> in.nearest(cells, ordering, z, y, x));
            new HostRows(result).write(z, y, keys, 0);
          };
    } else {
      NdArray floats = Stacks.as(Type.FLOAT, source).dense();
      float[] samples = floats.data() instanceof float[] own ? own : floats.toArray(Type.FLOAT);
      rows =
          (y, z) -> {
            float[] row = new float[width];
            for (int x = 0; x < width; x++) {
              row[x] = in.interpolated(samples, z, y, x);
            }
            new HostRows(result).write(z, y, row);
          };
    }
    if (width > 0) {
      Parallel.on(Engine.JAVA).forEach((int) result.shape(1), (int) result.shape(0), rows);
    }
  }

  private int nearest(Cells cells, Ordering ordering, int z, int y, int x) {
    double deep = isDeep ? general.warp().plane(z, y, x) : z;
    double down = general.warp().row(z, y, x);
    double across = general.warp().column(z, y, x);
    if (!isWithin(deep, down, across, 0)) {
      return isZero(deep, down, across) ? 0 : general.nearest(ordering, z, y, x);
    }
    return ordering.key(cells, rounded(deep), rounded(down), rounded(across), 0);
  }

  private float interpolated(float[] samples, int z, int y, int x) {
    double deep = isDeep ? general.warp().plane(z, y, x) + general.margin() : z;
    double down = general.warp().row(z, y, x) + general.margin();
    double across = general.warp().column(z, y, x) + general.margin();
    if (!isWithin(deep, down, across, isCubic ? 1 : 0)) {
      return isZero(deep, down, across) ? 0 : general.interpolated(isCubic, z, y, x);
    }
    int at = ((int) deep) * plane + ((int) down) * width + (int) across;
    return isCubic
        ? cubic(samples, at, fraction(deep), fraction(down), fraction(across))
        : linear(samples, at, fraction(deep), fraction(down), fraction(across));
  }

  private boolean isZero(double deep, double down, double across) {
    return general.edge() == Edge.CONSTANT && !isWithin(deep, down, across, -1);
  }

  private static int rounded(double place) {
    return (int) place + (place - (int) place >= 0.5 ? 1 : 0);
  }

  private static float fraction(double place) {
    return (float) (place - (int) place);
  }

  /** Whether a place is so many samples from the edges. */
  private boolean isWithin(double deep, double down, double across, int reach) {
    return isWithin(across, general.columns(), reach)
        && isWithin(down, general.rows(), reach)
        && (!isDeep || isWithin(deep, general.planes(), reach));
  }

  private static boolean isWithin(double place, Line line, int reach) {
    return place >= reach && place < line.length() - 1 - reach;
  }

  private float linear(float[] samples, int at, float deep, float down, float across) {
    float value = linear(samples, at, down, across);
    return isDeep ? Resampler.mix(value, linear(samples, at + plane, down, across), deep) : value;
  }

  private float linear(float[] samples, int at, float down, float across) {
    return Resampler.mix(
        Resampler.mix(samples[at], samples[at + 1], across),
        Resampler.mix(samples[at + width], samples[at + width + 1], across),
        down);
  }

  private float cubic(float[] samples, int at, float deep, float down, float across) {
    float a = Resampler.spline(-1, across);
    float b = Resampler.spline(0, across);
    float c = Resampler.spline(1, across);
    float d = Resampler.spline(2, across);
    float above = Resampler.spline(-1, down);
    float upper = Resampler.spline(0, down);
    float lower = Resampler.spline(1, down);
    float below = Resampler.spline(2, down);
    float value = 0;
    for (int k = isDeep ? -1 : 0; k <= (isDeep ? 2 : 0); k++) {
      int row = at + k * plane;
      float inPlane =
          above * along(samples, row - width, a, b, c, d)
              + upper * along(samples, row, a, b, c, d)
              + lower * along(samples, row + width, a, b, c, d)
              + below * along(samples, row + 2 * width, a, b, c, d);
      value += isDeep ? Resampler.spline(k, deep) * inPlane : inPlane;
    }
    return value;
  }

  private static float along(float[] samples, int at, float a, float b, float c, float d) {
    return a * samples[at - 1] + b * samples[at] + c * samples[at + 1] + d * samples[at + 2];
  }
}
