package dev.kiln.imaging;

import dev.kiln.array.NdArray;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Filters that make each sample from a window around it, as those of {@code scipy.ndimage} do.
 *
 * {@snippet :
 * NdArray smooth = Filters.gaussian(Filters.median(stack, 1, 3, 3), 0.5, 2, 2);
 * }
 *
 * <p>Give one size or sigma for all axes, or one for each in the order (z,) y, x. A window may be
 * larger than the picture. One of even size reaches further back than forward. Edges {@linkplain
 * Edge#REFLECT reflect} unless a method is told otherwise. A NaN makes NaN of each window that
 * holds it, and of no other.
 *
 * <p>A shape, type or value that does not suit a method gets an {@link IllegalArgumentException}.
 */
public final class Filters {
  /** The longest side of a window, and the most samples in the window of a median. */
  private static final int LARGEST_WINDOW = 1 << 24;

  /** A Gaussian is cut off this many sigmas from its middle. */
  private static final int SIGMAS = 4;

  private Filters() {}

  /** Blurs, as {@code gaussian_filter} does, into floats. A sigma of 0 leaves its axis alone. */
  public static NdArray gaussian(NdArray picture, double... sigma) {
    return gaussian(picture, Edge.REFLECT, sigma);
  }

  /** {@link #gaussian(NdArray, double...)} with a chosen edge. */
  public static NdArray gaussian(NdArray picture, Edge edge, double... sigma) {
    return derivative(picture, edge, sigmas(picture, sigma), 0, 0);
  }

  /** The mean of a box, as {@code uniform_filter}, in floats. Integers are summed exactly. */
  public static NdArray mean(NdArray picture, int... size) {
    return mean(picture, Edge.REFLECT, size);
  }

  /** {@link #mean(NdArray, int...)} with a chosen edge. */
  public static NdArray mean(NdArray picture, Edge edge, int... size) {
    return Separable.mean(picture, edge, sizes(picture, size));
  }

  /** The median of a box, in the picture's type. Of two middle values it takes the greater. */
  public static NdArray median(NdArray picture, int... size) {
    return median(picture, Edge.REFLECT, size);
  }

  /** {@link #median(NdArray, int...)} with a chosen edge. */
  public static NdArray median(NdArray picture, Edge edge, int... size) {
    int[] sizes = sizes(picture, size);
    if (Window.volume(sizes) > LARGEST_WINDOW) {
      throw new IllegalArgumentException(
          "the window of a median may hold %d samples, and %s holds more"
              .formatted(LARGEST_WINDOW, Arrays.toString(sizes)));
    }
    int last = sizes.length - 1;
    return Median.of(picture, edge, last == 2 ? sizes[0] : 1, sizes[last - 1], sizes[last]);
  }

  /** The least sample of a box, in the picture's type. */
  public static NdArray min(NdArray picture, int... size) {
    return min(picture, Edge.REFLECT, size);
  }

  /** {@link #min(NdArray, int...)} with a chosen edge. */
  public static NdArray min(NdArray picture, Edge edge, int... size) {
    return Separable.extreme(picture, edge, sizes(picture, size), false, false);
  }

  /** The greatest sample of a box, in the picture's type. */
  public static NdArray max(NdArray picture, int... size) {
    return max(picture, Edge.REFLECT, size);
  }

  /** {@link #max(NdArray, int...)} with a chosen edge. */
  public static NdArray max(NdArray picture, Edge edge, int... size) {
    return Separable.extreme(picture, edge, sizes(picture, size), true, false);
  }

  /**
   * Removes the background, as {@code white_tophat} does, in the picture's type. What is left are
   * the bright things that are too small to hold the box.
   */
  public static NdArray topHat(NdArray picture, int... size) {
    return topHat(picture, Edge.REFLECT, size);
  }

  /** {@link #topHat(NdArray, int...)} with a chosen edge. */
  public static NdArray topHat(NdArray picture, Edge edge, int... size) {
    int[] sizes = sizes(picture, size);
    NdArray eroded = Separable.extreme(picture, edge, sizes, false, false);
    NdArray opened = Separable.extreme(eroded, edge, sizes, true, true);
    NdArray result = picture.minus(opened).dense();
    Stacks.release(eroded, opened);
    return result;
  }

  /** Convolves with weights that have as many axes as the picture, into floats. */
  public static NdArray convolve(NdArray picture, NdArray weights) {
    return convolve(picture, Edge.REFLECT, weights);
  }

  /** {@link #convolve(NdArray, NdArray)} with a chosen edge. */
  public static NdArray convolve(NdArray picture, Edge edge, NdArray weights) {
    Stacks.check(picture);
    if (weights.rank() != picture.rank() || weights.size() == 0) {
      throw new IllegalArgumentException(
          "the weights need %d axes and an element, but their shape is %s"
              .formatted(picture.rank(), Arrays.toString(weights.shape())));
    }
    return Convolution.of(picture, edge, weights);
  }

  /** How steep the blurred picture is, as {@code gaussian_gradient_magnitude}, in floats. */
  public static NdArray gradientMagnitude(NdArray picture, double... sigma) {
    return gradientMagnitude(picture, Edge.REFLECT, sigma);
  }

  /** {@link #gradientMagnitude(NdArray, double...)} with a chosen edge. */
  public static NdArray gradientMagnitude(NdArray picture, Edge edge, double... sigma) {
    double[] sigmas = positive(sigmas(picture, sigma));
    return joined(picture, true, axis -> derivative(picture, edge, sigmas, axis, 1));
  }

  /**
   * The sum of the second derivatives, in floats. With no sigma it is {@code laplace}, which takes
   * differences of neighbours. With sigmas it is {@code gaussian_laplace}, which finds blobs.
   */
  public static NdArray laplacian(NdArray picture, double... sigma) {
    return laplacian(picture, Edge.REFLECT, sigma);
  }

  /** {@link #laplacian(NdArray, double...)} with a chosen edge. */
  public static NdArray laplacian(NdArray picture, Edge edge, double... sigma) {
    if (sigma.length == 0) {
      Stacks.check(picture);
      float[] cross = new float[picture.rank() == 2 ? 9 : 27];
      int middle = cross.length / 2;
      for (int stride = 1; stride < middle; stride *= 3) {
        cross[middle - stride] = 1;
        cross[middle + stride] = 1;
        cross[middle] -= 2;
      }
      NdArray weights = picture.rank() == 2 ? NdArray.of(cross, 3, 3) : NdArray.of(cross, 3, 3, 3);
      return convolve(picture, edge, weights);
    }
    double[] sigmas = positive(sigmas(picture, sigma));
    return joined(picture, false, axis -> derivative(picture, edge, sigmas, axis, 2));
  }

  /** The sum of a term for each axis, or the length of the vector that the terms make. */
  private static NdArray joined(NdArray picture, boolean asLength, IntFunction<NdArray> terms) {
    NdArray result = terms.apply(0);
    for (int axis = 1; axis < picture.rank(); axis++) {
      NdArray term = terms.apply(axis);
      result.assign(
          asLength ? result.times(result).plus(term.times(term)).sqrt() : result.plus(term));
      Stacks.release(term);
    }
    return result;
  }

  /** Blurs, and takes the derivative of an order from 0 to 2 along one axis. */
  private static NdArray derivative(
      NdArray picture, Edge edge, double[] sigmas, int along, int order) {
    return Separable.correlate(
        picture, edge, axis -> Weights.of(bell(sigmas[axis], axis == along ? order : 0)));
  }

  private static double[] bell(double sigma, int order) {
    int radius = radius(sigma);
    double[] weights = new double[2 * radius + 1];
    Arrays.setAll(weights, i -> i == radius ? 1 : Math.exp(-Math.pow((i - radius) / sigma, 2) / 2));
    double total = Arrays.stream(weights).sum();
    double variance = sigma * sigma;
    for (int i = 0; i < weights.length; i++) {
      double slope = (i - radius) / variance;
      weights[i] *= (order == 0 ? 1 : order == 1 ? slope : slope * slope - 1 / variance) / total;
    }
    return weights;
  }

  private static int radius(double sigma) {
    return (int) (SIGMAS * sigma + 0.5);
  }

  private static int[] sizes(NdArray picture, int[] size) {
    for (int side : size) {
      if (side < 1 || side > LARGEST_WINDOW) {
        throw new IllegalArgumentException(
            "a window's size must be from 1 to " + LARGEST_WINDOW + ", not " + side);
      }
    }
    double[] each =
        Stacks.forEachAxis(picture, "size", Arrays.stream(size).asDoubleStream().toArray());
    return Arrays.stream(each).mapToInt(side -> (int) side).toArray();
  }

  private static double[] sigmas(NdArray picture, double[] sigma) {
    int largest = LARGEST_WINDOW / (2 * SIGMAS);
    for (double value : sigma) {
      if (!(value >= 0 && value <= largest)) {
        throw new IllegalArgumentException(
            "a sigma must be from 0 to " + largest + ", not " + value);
      }
    }
    return Stacks.forEachAxis(picture, "sigma", sigma);
  }

  private static double[] positive(double[] sigmas) {
    if (Arrays.stream(sigmas).anyMatch(sigma -> sigma == 0)) {
      throw new IllegalArgumentException(
          "a derivative needs sigmas above 0, not " + Arrays.toString(sigmas));
    }
    return sigmas;
  }
}
