package dev.kiln.array.fuse;

import dev.kiln.Scalar;
import dev.kiln.array.fuse.Blueprint.Task;
import dev.kiln.array.fuse.Listing.Line;
import dev.kiln.array.fuse.Nest.Merged;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.Layout;
import dev.kiln.array.memory.Shapes;
import dev.kiln.array.memory.View;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Passes that gather values along axes. Each pass cuts one axis into parts and leaves a total for
 * each, and the next gathers those. So sums form a tree, whose error stays small.
 *
 * @param step associative and commutative
 * @param identity of the totals' type, to which values are converted
 */
public record Folds(Home home, ElementStep step, Lazy identity) {
  /**
   * The totals, with each of the chosen axes left as one of length 1.
   *
   * @param finish makes what is stored from a total
   */
  public View fold(Lazy value, long[] shape, boolean[] chosen, UnaryOperator<Lazy> finish) {
    var listing = new Listing(shape.length);
    List<Line> lines = listing.add(value.to(identity.type()), false);
    long[] leading = listing.leadingStrides(shape);
    List<Merged> axes = Nest.merge(shape, chosen, listing.accesses, leading);
    if (axes.isEmpty()) {
      return Maps.compute(finish.apply(value.to(identity.type())), home, shape);
    }
    Merged along = axes.stream().max(Comparator.comparingLong(Merged::side)).orElseThrow();
    long[] sides = shape.clone();
    along.members().forEach(axis -> sides[axis] = 1);
    sides[along.axis()] = along.side();
    Nest nest = Nest.of(sides, along.axis(), listing.accesses, leading);
    Walk walk =
        Walks.of(home)
            .folding(nest, isRow(sides, along.axis(), leading), listing.isSlow, identity.type());
    if (gainsFromGuessing(walk, along.side())) {
      ElementStep guessing =
          step == ElementStep.MIN ? ElementStep.RUNNING_MIN : ElementStep.RUNNING_MAX;
      return new Folds(home, guessing, identity).fold(value, shape, chosen, finish);
    }
    if (home.context() == null
        && walk.gait() == Walk.Gait.STRIPS
        && identity.type() == Scalar.FLOAT) {
      // The JIT does not vectorise a loop whose totals might lie in the array that it reads.
      return new Folds(home, step, identity.to(Scalar.DOUBLE))
          .fold(value, shape, chosen, total -> finish.apply(total.to(Scalar.FLOAT)));
    }
    boolean guesses = step.isBetween(ElementStep.RUNNING_MIN, ElementStep.RUNNING_MAX);
    long slots = walk.slots(along.side());
    boolean isLast = slots == 1 && axes.size() == 1;
    Lazy result = isLast ? finish.apply(total()) : total();
    View totals = home.allocate(result.type(), Shapes.with(sides, along.axis(), slots));
    var task = task(listing, lines, identity, result, true);
    run(guesses ? walk.byFour(false) : walk, task, listing, sides, along.axis(), totals);
    if (isLast) {
      return totals;
    }
    try {
      return fold(new Lazy.Load(totals), totals.shape(), chosen, finish);
    } finally {
      totals.free();
    }
  }

  private Task task(Listing listing, List<Line> value, Lazy start, Lazy result, boolean folds) {
    return new Task(
        value,
        listing.add(start, true),
        listing.add(total().apply(step, new Lazy.Next(identity.type())), false),
        listing.add(result, folds),
        folds);
  }

  /** The JVM is slow at floating extremes, and along a long run few values set a new one. */
  private boolean gainsFromGuessing(Walk walk, long length) {
    return home.context() == null
        && step.isBetween(ElementStep.MIN, ElementStep.MAX)
        && identity.type().isFloating()
        && walk.gait() == Walk.Gait.RUNS
        && length >= Walks.LONG_ROW;
  }

  /** Stores the running totals along an axis in a view, which values may read at their index. */
  public void scan(Lazy value, int axis, View target) {
    long[] shape = target.shape();
    if (Shapes.size(shape) == 0) {
      return;
    }
    Lazy next = value.to(identity.type());
    var listing = new Listing(shape.length);
    List<Line> lines = listing.add(next, false);
    long[] leading = listing.leadingStrides(shape);
    Walk walk =
        Walks.of(home)
            .scanning(Nest.of(shape, axis, listing.accesses, leading), isRow(shape, axis, leading));
    View starts = walk.parts(shape[axis]) == 1 ? null : startsOfParts(next, shape, axis, walk);
    Lazy start = starts == null ? identity : new Lazy.Load(starts);
    Lazy result = total().to(target.type().scalar());
    run(walk, task(listing, lines, start, result, false), listing, shape, axis, target);
    if (starts != null) {
      starts.free();
    }
  }

  private View startsOfParts(Lazy next, long[] shape, int axis, Walk walk) {
    long parts = walk.parts(shape[axis]);
    View starts = home.allocate(identity.type(), Shapes.with(shape, axis, parts + 1));
    Layout layout = starts.layout();
    Maps.write(identity, starts.with(layout.slice(axis, 0, 1, 1)));
    View totals = starts.with(layout.slice(axis, 1, parts + 1, 1));
    var listing = new Listing(shape.length);
    Task task = task(listing, listing.add(next, false), identity, total(), true);
    run(walk, task, listing, shape, axis, totals);
    scan(new Lazy.Load(totals), axis, totals);
    return starts;
  }

  private void run(Walk walk, Task task, Listing listing, long[] shape, int axis, View target) {
    if (target.layout().size() > 0) {
      long[] leading = listing.leadingStrides(shape);
      listing.add(target, task.folds());
      // A walk for the JVM would not suit a device, and one pass over memory cannot repay the trip.
      Home runner = home.context() == null ? Home.JAVA : home;
      new FusedPass(runner.parallel(), walk, task, listing.constants)
          .run(Nest.of(shape, axis, listing.accesses, leading));
    }
  }

  private Lazy total() {
    return new Lazy.Total(identity.type());
  }

  private static boolean isRow(long[] shape, int along, long[] strides) {
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] > 1
          && strides[axis] != 0
          && Math.abs(strides[axis]) < Math.abs(strides[along])) {
        return false;
      }
    }
    return true;
  }
}
