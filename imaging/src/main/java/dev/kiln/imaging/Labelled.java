package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.Cells;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Ops;
import java.util.function.IntPredicate;

/** Labels that have been checked, and the greatest of them. */
record Labelled(NdArray labels, int count) {
  /** Tables have a row for each label, so few pixels may not have very high ones. */
  private static final int ALWAYS_ALLOWED = 1 << 22;

  /** Checks labels of any integer type. */
  static Labelled of(NdArray given) {
    Stacks.check(given);
    if (given.type().scalar().isFloating()) {
      throw new IllegalArgumentException("labels must be integers, not " + given.type());
    }
    NdArray labels = given.dense();
    if (labels.size() == 0) {
      return new Labelled(labels, 0);
    }
    // Without its sign, a negative label is greater than all others.
    long count;
    if (labels.type().equals(Type.INT)) {
      var unsigned = Ops.of(Type.INT).map(label -> label.xor(Integer.MIN_VALUE)).max();
      count = labels.placed(unsigned).apply(labels.data()).intValue() ^ Integer.MIN_VALUE;
    } else {
      var unsigned = Ops.of(labels.type()).map(label -> label.to(Type.LONG).as(Type.ULONG)).max();
      count = labels.placed(unsigned).apply(labels.data()).longValue();
    }
    long most = Math.clamp(labels.size(), ALWAYS_ALLOWED, Slots.MOST / Tally.FIELDS - 1);
    if (count < 0 || count > most) {
      throw new IllegalArgumentException(
          "labels must be from 0 to " + most + ", but one is " + count);
    }
    return new Labelled(labels, (int) count);
  }

  /** For each label, 0 unless it touches the border. */
  int[] atBorder() {
    Voxels voxels = Voxels.of(labels);
    NdArray placed = Stacks.withRoom(labels, 1, (count + 1L) * Integer.BYTES);
    NdArray found = placed.newZeros(Type.INT, count + 1);
    var touches = new Slots(found);
    for (int axis = 3 - voxels.rank(); axis < 3 && voxels.size() > 0; axis++) {
      NdArray faces = Stacks.of(placed).moveAxis(axis, 0);
      Cells in = faces.cells();
      long last = faces.shape(0) - 1;
      placed
          .parallel()
          .forEach(
              (int) faces.shape(2),
              (int) faces.shape(1),
              2,
              (x, y, end) -> {
                int label = in.getInt(end * last, y, x);
                if (label != 0) {
                  var _ = touches.lower(label, -1);
                }
              });
    }
    return found.toArray(Type.INT);
  }

  /** The labels that pass a test, numbered anew. */
  NdArray keep(IntPredicate test) {
    int[] numbers = new int[count + 1];
    int kept = 0;
    for (int label = 1; label <= count; label++) {
      numbers[label] = test.test(label) ? ++kept : 0;
    }
    return renumber(numbers);
  }

  NdArray renumber(int[] numbers) {
    Voxels voxels = Voxels.of(labels);
    NdArray placed =
        Stacks.withRoom(labels, 2, Math.max(labels.size(), numbers.length) * Integer.BYTES);
    NdArray result = placed.newUninitialized(Type.INT, voxels.shape());
    var table = new Slots(NdArray.of(numbers).beside(placed));
    Cells in = placed.cells();
    var out = new Slots(result);
    int last = count;
    placed
        .parallel()
        .forEachLong(
            placed.size(), i -> out.set(i, table.get(Math.max(0, Math.min(in.getInt(i), last)))));
    return result;
  }
}
