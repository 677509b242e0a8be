package dev.kiln.parallel.run;

import dev.kiln.parallel.Body;
import dev.kiln.parallel.code.Interval;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call: a body, its range, and how far it has come. It is done in <em>units</em>, which are the
 * indices in the order of rows, or for a reduction blocks of them.
 */
public final class Work {
  /** The most terms in a block. Blocks depend only on the length, so a sum can be repeated. */
  private static final int LONGEST_BLOCK = 1024;

  private static final int SHORTEST_OF_MANY = 16;

  final Body body;

  /** The interface through which the body is called. */
  final Class<? extends Body> form;

  final long width;
  final long height;
  final long depth;
  final int groupSize;
  final @Nullable Fold fold;
  final int block;
  final long units;

  /** The units before this one are done. */
  long done;

  /** A word for each block that the JVM has done, and one for the rest. */
  long @Nullable [] partials;

  long deviceWord;

  private Work(
      Body body,
      Class<? extends Body> form,
      long width,
      long height,
      long depth,
      int groupSize,
      @Nullable Fold fold) {
    if ((width | height | depth) < 0) {
      throw new IllegalArgumentException(
          "a size cannot be negative, as " + Math.min(width, Math.min(height, depth)) + " is");
    }
    if (Math.multiplyHigh(width * height, depth) != 0 || width * height * depth < 0) {
      throw new IllegalArgumentException("a range can have at most " + Long.MAX_VALUE + " indices");
    }
    this.body = Objects.requireNonNull(body, "body");
    this.form = form;
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.groupSize = groupSize;
    this.fold = fold;
    block = fold == null ? 1 : blockFor(width);
    units = fold == null ? width * height * depth : Math.ceilDiv(width, block);
    deviceWord = fold == null ? 0 : fold.identity();
  }

  private static int blockFor(long terms) {
    return Math.clamp(
        Long.highestOneBit(terms / (terms < 1024 ? SHORTEST_OF_MANY : 64)), 1, LONGEST_BLOCK);
  }

  /** A body over a range with as many dimensions as it has indices. */
  public static Work of(Body body, int dimensions, long width, long height, long depth) {
    Class<? extends Body> form =
        switch (dimensions) {
          case 1 -> body instanceof Body.OfIndex ? Body.OfIndex.class : Body.OfLongIndex.class;
          case 2 -> Body.OfPixel.class;
          default -> Body.OfVoxel.class;
        };
    return new Work(body, form, width, height, depth, 0, null);
  }

  public static Work ofGroups(Body.OfGroup body, int groups, int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a group needs at least one item, not " + size);
    }
    return new Work(body, Body.OfGroup.class, groups, 1, 1, size, null);
  }

  public static Work folding(Fold fold, Body term, int length) {
    return new Work(term, Body.OfPixel.class, length, 1, 1, 0, fold);
  }

  /** The units in one step of the last dimension. A device can take over only between those. */
  long stride() {
    return depth > 1 ? width * height : height > 1 ? width : 1;
  }

  /** The indices that are not done, of a call that is no reduction. */
  Interval[] rest() {
    long first = units == 0 ? 0 : done / stride();
    return new Interval[] {
      new Interval(depth > 1 || height > 1 ? 0 : first, width - 1),
      new Interval(depth == 1 && height > 1 ? first : 0, height - 1),
      new Interval(depth > 1 ? first : 0, depth - 1)
    };
  }

  /** The word of a reduction that is done. */
  public long result() {
    Fold by = Objects.requireNonNull(fold);
    return partials == null ? deviceWord : by.join(by.join(partials, 0, (int) done), deviceWord);
  }
}
