package dev.kiln.parallel.device;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.parallel.capture.Captures;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Inputs;
import dev.kiln.parallel.code.Interval;
import dev.kiln.parallel.code.Memory;
import dev.kiln.parallel.code.Memory.Role;
import dev.kiln.parallel.code.Proof;
import dev.kiln.parallel.code.Routine;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A routine, with what has been proved and written for it so far. Thread-safe. */
public final class Translation {
  /** Past this many kernels on one device, new calls get the kernel that assumes nothing. */
  private static final int MOST_VARIANTS = 6;

  public final Routine routine;

  /** The positions of the memories that hold the user's data and are used. */
  final List<Integer> data = new ArrayList<>();

  private final BitSet checks;
  private final BitSet needed;

  /** The captured integers and columns of them that a proof depends on. */
  private final List<Integer> deciding = new ArrayList<>();

  private final List<Variant> variants = new ArrayList<>();
  private volatile @Nullable Proof latest;
  private String fingerprint = "";

  public Translation(Routine routine) {
    this.routine = routine;
    checks = routine.all(Action.CHECK);
    needed = routine.needed(checks);
    BitSet steering = routine.steering();
    for (int position = -1; (position = needed.nextSetBit(position + 1)) >= 0; ) {
      Step step = routine.step(position);
      boolean decides = steering.get(position) && !step.kind().isFloating();
      if (step.operator() == Action.ARGUMENT && decides) {
        deciding.add(step.slot());
      } else if (step.operator() instanceof Action action && (action.reads() || action.writes())) {
        Memory memory = routine.memories().get(step.slot());
        if (memory.role() == Role.COLUMN && decides) {
          deciding.add(memory.number());
        } else if (memory.holdsUsersData() && !data.contains(step.slot())) {
          data.add(step.slot());
        }
      }
    }
  }

  /** Equal in any process for routines that compute the same. */
  public String fingerprint() {
    if (fingerprint.isEmpty()) {
      byte[] text = routine.formula().toString().getBytes(StandardCharsets.UTF_8);
      fingerprint = UUID.nameUUIDFromBytes(text).toString();
    }
    return fingerprint;
  }

  /** The buffers that it reads or writes, among what a body captured. */
  public List<Buffer<?>> buffersAmong(@Nullable Object[] values) {
    List<Buffer<?>> buffers = new ArrayList<>(0);
    for (int memory : data) {
      if (values[routine.memories().get(memory).number()] instanceof Buffer<?> buffer) {
        buffers.add(buffer);
      }
    }
    return buffers;
  }

  /** Throws a {@code TranslationException} if the device would not do just what Java does. */
  public void check(Device device) {
    DeviceFit.check(routine, needed, device);
  }

  Proof prove(Interval[] range, @Nullable Object[] values) {
    var numbers = new Interval[values.length];
    for (int number : deciding) {
      numbers[number] = intervalOf(Objects.requireNonNull(values[number]));
    }
    var inputs = new Inputs(range, numbers);
    Proof proof = latest;
    if (proof == null || !proof.inputs.isSameAs(inputs)) {
      proof = new Proof(routine, needed, inputs);
      latest = proof;
    }
    return proof;
  }

  /** Whether two sets of values agree in all that a proof depends on. */
  boolean provesTheSame(@Nullable Object[] values, @Nullable Object[] others) {
    for (int i = 0; i < deciding.size(); i++) {
      Object value = values[deciding.get(i)];
      if (value instanceof Object[] || !Objects.equals(value, others[deciding.get(i)])) {
        return false;
      }
    }
    return true;
  }

  private static Interval intervalOf(Object value) {
    if (!(value instanceof Object[] column)) {
      return Interval.at(Captures.word(value));
    }
    Interval all = Interval.EMPTY;
    for (Object number : column) {
      all = number == null ? all : all.hull(Interval.at(Captures.word(number)));
    }
    return all;
  }

  /** The kernel for a launch. */
  synchronized Variant variant(Device device, Proof proof, boolean overlaps) {
    int wide = Grid.wideDimensions(device, proof.inputs.range());
    var wanted = new Variant.Terms(proof.checks, proof.wraps, overlaps, wide);
    int written = 0;
    for (Variant variant : variants) {
      written += variant.device.equals(device) ? 1 : 0;
    }
    Variant found = find(device, wanted);
    if (found == null && written >= MOST_VARIANTS) {
      wanted = new Variant.Terms(checks, needed, true, wide);
      found = find(device, wanted);
    }
    if (found == null) {
      check(device);
      found = new Variant(routine, device, wanted);
      variants.add(found);
    }
    return found;
  }

  private @Nullable Variant find(Device device, Variant.Terms terms) {
    for (Variant variant : variants) {
      if (variant.device.equals(device) && variant.terms.suits(terms)) {
        return variant;
      }
    }
    return null;
  }
}
