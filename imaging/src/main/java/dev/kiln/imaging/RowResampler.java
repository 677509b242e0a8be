package dev.kiln.imaging;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.imaging.Resampler.Extent;
import dev.kiln.parallel.Parallel;

/**
 * A {@link Resampler} on the host, with the same bits. Most places have all their neighbours inside
 * the stack, and are read straight from an array. Only the rest go through its edges.
 */
final class RowResampler {
  private final Resampler general;
  private final boolean isCubic;
  private final boolean isDeep;
  private final float[] samples;
  private final int width;
  private final int plane;

  private RowResampler(Resampler general, NdArray source, boolean isCubic) {
    this.general = general;
    this.isCubic = isCubic;
    isDeep = general.extent() == Extent.STACK;
    NdArray floats = Stacks.as(Type.FLOAT, source).dense();
    samples = floats.data() instanceof float[] own ? own : floats.toArray(Type.FLOAT);
    width = general.columns().length();
    plane = width * general.rows().length();
  }

  /** Fills a stack of floats from a source that fits in a Java array. */
  static void fill(NdArray result, Resampler general, NdArray source, boolean isCubic) {
    var in = new RowResampler(general, source, isCubic);
    int height = (int) result.shape(1);
    Parallel.on(Engine.JAVA).forEach(height, (int) result.shape(0), (y, z) -> {
      float[] row = new float[(int) result.shape(2)];
      for (int x = 0; x < row.length; x++) {
        row[x] = in.at(z, y, x);
      }
      new HostRows(result).write(z, y, row);
    });
  }

  private float at(int z, int y, int x) {
    double deep = isDeep ? general.warp().plane(z, y, x) + general.margin() : z;
    double down = general.warp().row(z, y, x) + general.margin();
    double across = general.warp().column(z, y, x) + general.margin();
    int reach = isCubic ? 1 : 0;
    if (!isWithin(deep, down, across, reach)) {
      boolean isZero = general.edge() == Edge.CONSTANT && !isWithin(deep, down, across, -1);
      return isZero ? 0 : general.interpolated(isCubic, z, y, x);
    }
    int at = (int) deep * plane + (int) down * width + (int) across;
    return isCubic
        ? cubic(at, fraction(deep), fraction(down), fraction(across))
        : linear(at, fraction(deep), fraction(down), fraction(across));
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

  private float linear(int at, float deep, float down, float across) {
    float value = linear(at, down, across);
    return isDeep ? Resampler.mix(value, linear(at + plane, down, across), deep) : value;
  }

  private float linear(int at, float down, float across) {
    return Resampler.mix(
        Resampler.mix(samples[at], samples[at + 1], across),
        Resampler.mix(samples[at + width], samples[at + width + 1], across),
        down);
  }

  private float cubic(int at, float deep, float down, float across) {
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
          above * along(row - width, a, b, c, d)
              + upper * along(row, a, b, c, d)
              + lower * along(row + width, a, b, c, d)
              + below * along(row + 2 * width, a, b, c, d);
      value += isDeep ? Resampler.spline(k, deep) * inPlane : inPlane;
    }
    return value;
  }

  private float along(int at, float a, float b, float c, float d) {
    return a * samples[at - 1] + b * samples[at] + c * samples[at + 1] + d * samples[at + 2];
  }
}
