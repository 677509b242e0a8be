package dev.kiln.array.fuse;

import dev.kiln.Buffer;
import dev.kiln.array.fuse.Blueprint.Address;
import dev.kiln.array.fuse.Blueprint.Spacing;
import dev.kiln.array.fuse.Blueprint.Task;
import dev.kiln.array.fuse.Listing.Strided;
import dev.kiln.array.fuse.Walk.Gait;
import dev.kiln.parallel.Parallel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a task over a nest, in pieces whose indices fit in ints. Positions are longs. */
record FusedPass(Parallel parallel, Walk walk, Task task, List<Long> constants) {
  private static final long LONGEST = 1 << 30;

  void run(Nest given) {
    cutAndLaunch(walk.gait() == Gait.LANES ? given.withoutX() : given);
  }

  private void cutAndLaunch(Nest nest) {
    long[] sides = nest.sides();
    int axis = nest.width() > LONGEST ? Nest.X : nest.length() > LONGEST ? Nest.Y : Nest.NONE;
    for (int outer = Nest.Z; outer < sides.length && nest.depth() > LONGEST; outer++) {
      axis = sides[outer] > 1 ? outer : axis;
    }
    if (axis == Nest.NONE) {
      launch(nest);
      return;
    }
    long half = sides[axis] / 2;
    half -= axis == Nest.Y ? half % walk.turn() : 0;
    cutAndLaunch(nest.piece(axis, 0, half, 0));
    cutAndLaunch(nest.piece(axis, half, sides[axis] - half, walk.slots(half)));
  }

  private void launch(Nest nest) {
    FusedKernel kernel = kernelFor(nest);
    kernel.measure(nest, walk);
    int width = (int) nest.width();
    int depth = (int) nest.depth();
    int parts = (int) walk.parts(nest.length());
    switch (walk.gait()) {
      case POINTS -> {
        if (nest.length() == 1 && depth == 1) {
          parallel.forEach(width, kernel);
        } else {
          parallel.forEach(width, (int) nest.length(), depth, kernel);
        }
      }
      case RUNS -> parallel.forEach(width, depth, parts, kernel);
      case STRIPS -> parallel.forEach(Math.ceilDiv(width, walk.breadth()), depth, parts, kernel);
      case LANES -> parallel.forEach(walk.breadth(), depth, parts, kernel);
    }
  }

  private FusedKernel kernelFor(Nest nest) {
    List<Strided> accesses = nest.accesses();
    List<Address> addresses = new ArrayList<>(accesses.size());
    @Nullable Object[] data = new Object[accesses.size()];
    for (int i = 0; i < data.length; i++) {
      Strided access = accesses.get(i);
      int twin = 0;
      while (!areTwins(accesses.get(twin), access)) {
        twin++;
      }
      Spacing x = Spacing.of(access.strides()[Nest.X]);
      Spacing y = Spacing.of(access.strides()[Nest.Y]);
      addresses.add(new Address(holderOf(access), access.type(), x, y, twin));
      data[i] = access.data();
    }
    var blueprint = new Blueprint(walk.gait(), walk.byFour(), task, nest.sides().length, addresses);
    long[] numbers = Arrays.copyOf(nest.sides(), blueprint.constantArgument(constants.size()));
    for (int i = 0; i < data.length; i++) {
      int at = blueprint.offsetArgument(i);
      numbers[at] = accesses.get(i).offset();
      System.arraycopy(accesses.get(i).strides(), 0, numbers, at + 1, blueprint.axes());
    }
    for (int i = 0; i < constants.size(); i++) {
      numbers[blueprint.constantArgument(i)] = constants.get(i);
    }
    return KernelLoader.make(blueprint, data, numbers);
  }

  private static boolean areTwins(Strided a, Strided b) {
    return a.offset() == b.offset() && Arrays.equals(a.strides(), b.strides());
  }

  private static Class<?> holderOf(Strided access) {
    return switch (access.data()) {
      case null -> void.class;
      case MemorySegment _ -> MemorySegment.class;
      case Buffer<?> _ -> Buffer.class;
      case Object array -> array.getClass();
    };
  }
}
