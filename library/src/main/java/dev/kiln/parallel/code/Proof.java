package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** What one launch can do: which checks may fail, and which bytes it may read and write. */
public final class Proof {
  /** Above any real memory, and low enough that sums of addresses do not overflow. */
  private static final Interval ADDRESSES = new Interval(0, 1L << 56);

  /** What a launch does with one memory, in bytes. The intervals may reach past its end. */
  public static final class Footprint {
    public Interval read = Interval.EMPTY;
    public Interval written = Interval.EMPTY;

    /** Whether all of {@link #written} is sure to be written. */
    public boolean filled;

    /** The size of the smallest store. */
    public int unit = Long.BYTES;
  }

  public final Inputs inputs;

  /** The checks that may fail. The others need not be made. */
  public final BitSet checks;

  /** The steps that may wrap. */
  public final BitSet wraps;

  public final List<Footprint> footprints = new ArrayList<>();

  /** Proves what it can about the steps that are {@code needed} with every check made. */
  public Proof(Routine routine, BitSet needed, Inputs inputs) {
    this.inputs = inputs;
    var bounds = new Bounds(routine, needed, inputs);
    checks = bounds.checks;
    wraps = bounds.wraps;
    List<List<Stride>> certain = new ArrayList<>();
    for (int i = 0; i < routine.memories().size(); i++) {
      footprints.add(new Footprint());
      certain.add(new ArrayList<>());
    }
    for (Block block : routine.blocks()) {
      for (int position : block.steps) {
        Step step = routine.step(position);
        Interval address = bounds.addresses[position].meet(ADDRESSES);
        if (address.isEmpty() || !(step.operator() instanceof Action action)) {
          continue;
        }
        int scale = routine.memories().get(step.slot()).kind().bytes();
        int size = step.kind().bytes();
        var bytes = new Interval(address.low() * scale, address.high() * scale + size - 1);
        Footprint footprint = footprints.get(step.slot());
        if (action.reads()) {
          footprint.read = footprint.read.hull(bytes);
        }
        if (action.writes()) {
          footprint.written = footprint.written.hull(bytes);
          footprint.unit =
              Math.min(footprint.unit, step.text().equals(Action.UNALIGNED) ? 1 : size);
        }
        if (action == Action.STORE && checks.isEmpty() && block.dominates(routine.exit())) {
          Stride.of(routine, bounds, step, scale).ifPresent(certain.get(step.slot())::add);
        }
      }
    }
    for (int i = 0; i < footprints.size(); i++) {
      footprints.get(i).filled = fill(certain.get(i), footprints.get(i).written);
    }
  }

  /** Whether stores that every index makes leave no gap in these bytes. */
  private boolean fill(List<Stride> stores, Interval bytes) {
    if (stores.isEmpty()) {
      return false;
    }
    // Stores beside each other, such as a pixel's three channels, count as one.
    stores.sort(null);
    Stride first = stores.getFirst();
    long covered = 0;
    for (Stride store : stores) {
      if (Arrays.equals(store.steps(), first.steps()) && store.start() <= first.start() + covered) {
        covered = Math.max(covered, store.start() + store.size() - first.start());
      }
    }
    var used = new BitSet();
    for (int round = 0; round < first.steps().length; round++) {
      for (int i = used.nextClearBit(0); i < first.steps().length; i = used.nextClearBit(i + 1)) {
        if (Math.abs(first.steps()[i]) <= covered) {
          covered += Math.abs(first.steps()[i]) * (inputs.range()[i].length() - 1);
          used.set(i);
        }
      }
    }
    // What is covered lies within the bytes, so the same length means the same bytes.
    return covered == bytes.length();
  }
}
