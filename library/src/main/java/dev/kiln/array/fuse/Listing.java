package dev.kiln.array.fuse;

import dev.kiln.Scalar;
import dev.kiln.array.memory.Layout;
import dev.kiln.array.memory.View;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the trees of one pass apart into lines, which select a kernel, and its arguments. */
final class Listing {
  /**
   * One step.
   *
   * @param operands earlier lines, or for a leaf its place among the accesses or constants
   */
  record Line(ElementStep step, Scalar type, List<Integer> operands) {}

  /**
   * A layout that the pass follows, with a stride for each of the pass's axes.
   *
   * @param data null if only the position is wanted
   * @param byPart whether it has a slot for each part of the axis that the pass goes along
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Strided(@Nullable Object data, Scalar type, long offset, long[] strides, boolean byPart) {
    Strided with(long otherOffset, long[] otherStrides) {
      return new Strided(data, type, otherOffset, otherStrides, byPart);
    }
  }

  final List<Strided> accesses = new ArrayList<>();
  final List<Long> constants = new ArrayList<>();
  boolean isSlow;

  private final int rank;

  Listing(int rank) {
    this.rank = rank;
  }

  /** The lines of a tree, the last of which has its value. */
  List<Line> add(Lazy root, boolean byPart) {
    List<Line> lines = new ArrayList<>();
    add(root, byPart, lines, new IdentityHashMap<>(8));
    return lines;
  }

  private int add(Lazy node, boolean byPart, List<Line> lines, Map<Lazy, Integer> known) {
    Integer earlier = known.get(node);
    if (earlier != null) {
      return earlier;
    }
    List<Integer> operands = new ArrayList<>(2);
    ElementStep step =
        switch (node) {
          case Lazy.Total _ -> ElementStep.TOTAL;
          case Lazy.Next _ -> ElementStep.NEXT;
          case Lazy.Constant constant -> {
            operands.add(constants.size());
            constants.add(constant.bits());
            yield ElementStep.CONSTANT;
          }
          case Lazy.Position position -> {
            operands.add(add(null, Scalar.LONG, position.layout(), byPart));
            yield ElementStep.POSITION;
          }
          case Lazy.Load load -> {
            operands.add(add(load.view(), byPart));
            yield ElementStep.LOAD;
          }
          case Lazy.Applied applied -> {
            for (Lazy operand : applied.operands) {
              operands.add(add(operand, byPart, lines, known));
            }
            applied.runs++;
            isSlow |= applied.step.isSlow();
            yield applied.step;
          }
        };
    known.put(node, lines.size());
    lines.add(new Line(step, node.type(), operands));
    return lines.size() - 1;
  }

  int add(View view, boolean byPart) {
    return add(view.storage().data, view.type().scalar(), view.layout(), byPart);
  }

  private int add(@Nullable Object data, Scalar type, Layout layout, boolean byPart) {
    long[] strides = new long[rank];
    for (int axis = 0; axis < layout.rank(); axis++) {
      strides[rank - layout.rank() + axis] = layout.shape()[axis] == 1 ? 0 : layout.strides()[axis];
    }
    accesses.add(new Strided(data, type, layout.offset(), strides, byPart));
    return accesses.size() - 1;
  }

  /** The strides of the access that reaches the most memory, which the loops should follow. */
  long[] leadingStrides(long[] shape) {
    long[] leading = new long[rank];
    long most = -1;
    for (Strided access : accesses) {
      long reached = access.data == null ? 0 : 1;
      for (int axis = 0; axis < rank; axis++) {
        reached *= access.strides[axis] == 0 ? 1 : shape[axis];
      }
      if (reached > most) {
        most = reached;
        leading = access.strides;
      }
    }
    return leading;
  }
}
