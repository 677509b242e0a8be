package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Filters that make a pass along each axis, and so cost the sum of the window's sides rather than
 * their product. A device runs an {@link AxisPass} for each. On the host they are {@link
 * RowPasses}, with the same bits.
 */
final class Separable {
  /** An int holds the sum of so many samples of 16 bits. */
  private static final int TERMS_IN_AN_INT = 1 << 15;

  private Separable() {}

  /** The sums of the samples times the weights of each axis, as floats. */
  static NdArray correlate(NdArray picture, Edge edge, IntFunction<Weights> ofAxis) {
    List<Weights> weights = IntStream.range(0, picture.rank()).mapToObj(ofAxis).toList();
    if (Stacks.isOnHost(picture)) {
      return RowPasses.weighted(picture, edge, weights);
    }
    boolean onlyCopies = weights.stream().allMatch(Weights::isIdentity);
    return Stacks.alongEachAxis(
        picture,
        (in, axis) ->
            weights.get(axis).isIdentity() && !(onlyCopies && axis == 0)
                ? in
                : new AxisPass(in, axis, edge, weights.get(axis).window(), 0)
                    .weighted(weights.get(axis)));
  }

  /** The means of a box, as floats. Integers are summed exactly, and rounded in the last pass. */
  static NdArray mean(NdArray picture, Edge edge, int[] sizes) {
    if (picture.type().scalar().isFloating()) {
      return correlate(picture, edge, axis -> Weights.ofMean(sizes[axis]));
    }
    int last = sizes.length - 1;
    double count = Window.volume(sizes);
    boolean isShort = picture.type().byteSize() <= Short.BYTES;
    boolean columnsFit = isShort && count / sizes[last] <= TERMS_IN_AN_INT;
    if (columnsFit && Stacks.isOnHost(picture)) {
      return RowPasses.mean(picture, edge, sizes);
    }
    return Stacks.alongEachAxis(
        picture,
        (in, axis) -> {
          var pass = new AxisPass(in, axis, edge, Window.centered(sizes[axis]), 0);
          if (axis == last) {
            return pass.summed(isShort && count <= TERMS_IN_AN_INT, count, Type.FLOAT);
          }
          return sizes[axis] == 1
              ? in
              : pass.summed(columnsFit, 1, columnsFit ? Type.INT : Type.DOUBLE);
        });
  }

  /**
   * The greatest sample of each box, or the least. A mirrored box of even size reaches further
   * forward, as the second step of an opening does.
   */
  static NdArray extreme(
      NdArray picture, Edge edge, int[] sizes, boolean greatest, boolean isMirrored) {
    Window[] windows = new Window[sizes.length];
    for (int axis = 0; axis < sizes.length; axis++) {
      // Further than the side is long, a window finds nothing new.
      int side = (int) picture.shape(axis);
      int before = (isMirrored ? sizes[axis] - 1 : sizes[axis]) / 2;
      windows[axis] =
          new Window(-Math.min(before, side), Math.min(sizes[axis] - 1 - before, side), 1);
    }
    if (Stacks.isOnHost(picture) && !Ordering.isWide(picture.type())) {
      return RowPasses.extremes(picture, edge, windows, greatest);
    }
    boolean onlyCopies = Arrays.stream(windows).allMatch(window -> window.taps() == 1);
    return Stacks.alongEachAxis(
        picture,
        (in, axis) ->
            windows[axis].taps() == 1 && !(onlyCopies && axis == 0)
                ? in
                : extreme(in, axis, edge, windows[axis], greatest));
  }

  private static NdArray extreme(NdArray in, int axis, Edge edge, Window whole, boolean greatest) {
    List<Window> parts = whole.asRuns();
    if (parts.size() == 1) {
      return new AxisPass(in, axis, edge, whole, 0).extremes(greatest);
    }
    // The runs are needed past the edges too.
    int rest = parts.getLast().last();
    NdArray runs = new AxisPass(in, axis, edge, parts.getFirst(), rest).extremes(greatest);
    NdArray result = new AxisPass(runs, axis, edge, parts.getLast(), -rest).extremes(greatest);
    Stacks.release(runs);
    return result;
  }
}
