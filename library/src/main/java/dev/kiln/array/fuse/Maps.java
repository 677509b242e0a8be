package dev.kiln.array.fuse;

import dev.kiln.Buffer;
import dev.kiln.array.fuse.Blueprint.Task;
import dev.kiln.array.fuse.Listing.Strided;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.View;

/** Passes that store a value for each element. */
public final class Maps {
  private Maps() {}

  /** The values in a new dense array. */
  public static View compute(Lazy value, Home home, long[] shape) {
    View target = home.allocate(value.type(), shape);
    write(value, target);
    return target;
  }

  /** A dense copy, also of complex elements. */
  public static View copy(View source) {
    View target = source.home().allocate(source.type(), source.shape());
    copy(source, target);
    return target;
  }

  /** Copies between views of one type, shape and home that do not overlap. */
  @SuppressWarnings("unchecked") // Both buffers have the same scalar.
  public static void copy(View source, View target) {
    if (!source.layout().isDense() || !target.layout().isDense()) {
      write(new Lazy.Load(source.parts()), target.parts());
    } else if (target.data() instanceof Buffer<?> buffer) {
      ((Buffer<Object>) source.data()).copyTo((Buffer<Object>) buffer);
    } else {
      source.copyTo(target.memory());
    }
  }

  /** Stores values in a real view of their type, which none of them reads at another index. */
  public static void write(Lazy value, View target) {
    if (target.layout().size() == 0) {
      return;
    }
    var listing = new Listing(target.layout().rank());
    var task =
        Task.ofMap(listing.add(value, false), listing.add(new Lazy.Next(value.type()), false));
    listing.add(target, false);
    Nest nest = Nest.of(target.shape(), Nest.NONE, listing.accesses, target.layout().strides());
    Home home = target.home();
    Walks walks = Walks.of(home);
    Walk walk = Walk.POINTS;
    int crossing = crossingAxis(nest);
    // Slow steps outweigh the order of memory, and points leave the choice of engine open.
    if (!listing.isSlow && walks == Walks.JVM && isNarrow(nest)) {
      nest = nest.swapped(Nest.X, Nest.Y);
      walk = Walk.strips(nest.length(), Walk.WIDEST_STRIP / 2);
    } else if (!listing.isSlow && crossing != Nest.NONE) {
      nest = nest.swapped(Nest.Y, crossing);
      walk = walks.transposing();
    }
    Home runner = walks == Walks.JVM && !walk.equals(Walk.POINTS) ? Home.JAVA : home;
    new FusedPass(runner.parallel(), walk, task, listing.constants).run(nest);
  }

  private static boolean isNarrow(Nest nest) {
    return nest.width() < Walks.SHORT && nest.length() >= 4 * Walks.SHORT;
  }

  /** An axis along which an input lies closer in memory than along x, if there is one. */
  private static int crossingAxis(Nest nest) {
    for (Strided access : nest.accesses()) {
      int closest = Nest.X;
      for (int axis = Nest.Y; axis < nest.sides().length && access.data() != null; axis++) {
        long stride = Math.abs(access.strides()[axis]);
        closest = stride != 0 && stride < Math.abs(access.strides()[closest]) ? axis : closest;
      }
      if (Math.abs(access.strides()[Nest.X]) >= Walks.SHORT && closest != Nest.X) {
        return closest;
      }
    }
    return Nest.NONE;
  }
}
