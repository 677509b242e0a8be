package dev.kiln.array.fuse;

import dev.kiln.Scalar;
import dev.kiln.array.fuse.Listing.Line;
import java.util.List;

/**
 * All that a kernel's code depends on. Sizes, offsets, most strides and constants are arguments:
 * first the sides of the nest, then each access's offset and strides, and then the constants.
 *
 * @param axes how many the nest has
 * @param addresses those of the accesses; the last is the output's
 */
record Blueprint(Walk.Gait gait, boolean byFour, Task task, int axes, List<Address> addresses) {
  /**
   * What a pass computes.
   *
   * @param value that of an element
   * @param start the total before a part; a map has none
   * @param next the total after one more value, or after another total
   * @param result what is stored: for each part in a fold, and else for each element
   */
  record Task(
      List<Line> value, List<Line> start, List<Line> next, List<Line> result, boolean folds) {
    static Task ofMap(List<Line> value, List<Line> result) {
      return new Task(value, List.of(), List.of(), result, false);
    }

    boolean hasTotal() {
      return !next.isEmpty();
    }
  }

  /** A stride, as far as the code knows it. Vector instructions need to. */
  enum Spacing {
    ZERO,
    ONE,
    ANY;

    static Spacing of(long stride) {
      return stride == 0 ? ZERO : stride == 1 ? ONE : ANY;
    }
  }

  /**
   * How an access finds its element.
   *
   * @param holder the class of the data, or void if it has none
   * @param twin the first access with the same positions. The JIT vectorises a loop only if it can
   *     see that those it reads are those it writes
   */
  record Address(Class<?> holder, Scalar type, Spacing x, Spacing y, int twin) {}

  int offsetArgument(int access) {
    return axes + access * (axes + 1);
  }

  int constantArgument(int constant) {
    return offsetArgument(addresses.size()) + constant;
  }
}
