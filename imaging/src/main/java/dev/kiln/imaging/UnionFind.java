package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Ops;
import dev.kiln.ops.Transform;

/**
 * Sets of nodes that all indices of a kernel may join at once. A node's parent only ever falls, so
 * the root of a set is its first node, whatever the order of the joins. Node 0 is the background.
 */
final class UnionFind {
  static final int BACKGROUND = 0;

  private static final Transform<int[]> COUNT_ROOTS =
      Ops.of(Type.INT)
          .map(parent ->
              parent.equalTo(Ops.index().to(Type.INT)).choose(Ops.constant(Type.INT, 1), 0))
          .scan();

  final NdArray array;
  private final int length;
  private final Slots parents;

  /** The background and so many more nodes, each in a set of its own. */
  UnionFind(NdArray beside, int nodes) {
    length = nodes + 1;
    array = beside.newUninitialized(Type.INT, length);
    parents = new Slots(array);
    array.parallel().forEach(length, node -> parents.set(node, node));
  }

  /** Halves the path on its way, since a GPU joins a tall object's rows into one long chain. */
  int root(int start) {
    int node = start;
    for (int parent; (parent = parents.peek(node)) != node; ) {
      int next = parents.peek(parent);
      if (next == parent) {
        return parent;
      }
      var _ = parents.lower(node, next);
      node = next;
    }
    return node;
  }

  /** Joins a node that no other index touches to an earlier one. */
  void hang(int node, int parent) {
    parents.set(node, parent);
  }

  void join(int one, int other) {
    int a = one;
    int b = other;
    while ((a = root(a)) != (b = root(b))) {
      int later = Math.max(a, b);
      b = Math.min(a, b);
      a = parents.lower(later, b);
      // If another index gave it a parent first, that parent is still to be joined.
      if (a == later) {
        return;
      }
    }
  }

  /**
   * For each node from one on, the number of its set in the order of their first nodes. It frees
   * the forest.
   */
  NdArray numbersFrom(int first) {
    NdArray counted = array.newUninitialized(Type.INT, length);
    NdArray result = array.newUninitialized(Type.INT, length - first);
    array.placed(COUNT_ROOTS).into(counted.data(), array.data());
    var roots = new Slots(counted);
    var numbers = new Slots(result);
    array.parallel().forEach(length - first, i -> numbers.set(i, roots.get(root(first + i)) - 1));
    Stacks.release(counted, array);
    return result;
  }
}
