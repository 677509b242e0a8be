package dev.kiln.parallel.device;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Launch;
import dev.kiln.Type;
import dev.kiln.internal.dispatch.OpenPrograms;
import dev.kiln.internal.dispatch.OpenPrograms.ProgramLease;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.parallel.capture.Captures;
import dev.kiln.parallel.code.Fault;
import dev.kiln.parallel.code.Interval;
import dev.kiln.parallel.code.Proof;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One launch of a translation over a range. It holds nothing on a device until it is bound. */
public final class DeviceLaunch implements AutoCloseable {
  /** The data does not fit on a device, even in pieces. */
  public static final class TooLarge extends IllegalArgumentException {
    private TooLarge(String message) {
      super(message);
    }
  }

  private static final int OPEN_PROGRAMS = 256;

  /** Halving a range must shrink its data to this share, or pieces will not help. */
  private static final double SHRINKS = 0.9;

  private static final long STAGE_BYTES = 32 << 20;
  private static final int MOST_STAGES = 8;

  private final Translation translation;
  private @Nullable Object[] values;
  private final Interval[] range;
  private final Map<MemorySegment, Buffer<?>> standIns;
  private final @Nullable KeptData kept;
  private final Proof proof;
  private final MemoryPlan plan;
  private @Nullable Context context;
  private @Nullable Variant variant;
  private @Nullable ProgramLease lease;
  private @Nullable Launch launch;
  private @Nullable Buffer<long[]> fault;

  /**
   * Plans a launch.
   *
   * @param values what the body captured
   * @param standIns the buffers that some captured segments stand for, by identity
   */
  public DeviceLaunch(
      Translation translation,
      @Nullable Object[] values,
      Interval[] range,
      Map<MemorySegment, Buffer<?>> standIns,
      @Nullable KeptData kept) {
    this.translation = translation;
    this.values = values;
    this.range = range;
    this.standIns = standIns;
    this.kept = kept;
    proof = translation.prove(range, values);
    plan = new MemoryPlan(translation, proof, values, standIns, kept);
  }

  /** The bytes that travel. */
  public long bytes() {
    return plan.shipment.bytes();
  }

  /** Whether results have to come back to the host. */
  public boolean writesHostData() {
    return plan.shipment.isWritten();
  }

  /** Whether running it changes buffers or kept data. */
  public boolean writesInPlace() {
    return plan.writesInPlace();
  }

  /**
   * Launches that together do this one, and each of whose data fits on the device. The largest is
   * first, so that a device which is partly full says so before anything is written.
   *
   * @throws TooLarge if no way of cutting the range gives such
   */
  public List<DeviceLaunch> piecesFor(Device device) {
    double load = plan.shipment.loadOn(device);
    if (load <= 1) {
      return List.of(this);
    }
    for (int i = range.length - 1; i >= 0; i--) {
      long middle = range[i].low() + range[i].length() / 2;
      if (range[i].isPoint()) {
        continue;
      }
      DeviceLaunch lower = over(i, new Interval(range[i].low(), middle - 1));
      DeviceLaunch upper = over(i, new Interval(middle, range[i].high()));
      double less =
          Math.max(lower.plan.shipment.loadOn(device), upper.plan.shipment.loadOn(device));
      if (less <= Math.max(1, SHRINKS * load)) {
        List<DeviceLaunch> pieces = new ArrayList<>(lower.piecesFor(device));
        pieces.addAll(upper.piecesFor(device));
        pieces.sort(Comparator.comparingLong(DeviceLaunch::bytes).reversed());
        return List.copyOf(pieces);
      }
    }
    throw new TooLarge(
        "the body may touch any of %d bytes, so it cannot go in pieces, and %s allows %d in one buffer and %d in all; use Engine.JAVA"
            .formatted(
                bytes(),
                device,
                device.capabilities().maxAllocation(),
                device.capabilities().globalMemory()));
  }

  /**
   * Launches that together do this one, so that the data of one can travel while another runs.
   * There are none if that would not pay, or if one might need what another writes.
   */
  public List<DeviceLaunch> stagesFor(Device device) {
    int last = !range[2].isPoint() ? 2 : !range[1].isPoint() ? 1 : 0;
    long count = Math.min(Math.min(bytes() / STAGE_BYTES, MOST_STAGES), range[last].length());
    if (count < 2
        || device.capabilities().unifiedMemory()
        || !proof.checks.isEmpty()
        || !plan.shipment.isOverwritten()
        || plan.shipment.loadOn(device) > 1) {
      return List.of();
    }
    List<DeviceLaunch> stages = new ArrayList<>();
    long each = Math.ceilDiv(range[last].length(), count);
    long total = 0;
    for (long from = range[last].low(); from <= range[last].high(); from += each) {
      stages.add(over(last, new Interval(from, from + each - 1).meet(range[last])));
      total += stages.getLast().bytes();
    }
    return (double) total * SHRINKS <= (double) bytes() ? List.copyOf(stages) : List.of();
  }

  private DeviceLaunch over(int dimension, Interval indices) {
    Interval[] part = range.clone();
    part[dimension] = indices;
    return new DeviceLaunch(translation, values, part, standIns, kept);
  }

  /** Builds the kernel if need be, and sends the data. */
  public void bind(Context context) {
    Variant chosen = translation.variant(context.device(), proof, plan.overlaps());
    variant = chosen;
    this.context = context;
    lease = OpenPrograms.lease(context, chosen.key, chosen.source, OPEN_PROGRAMS);
    Kernel kernel = lease.program.kernel(KernelText.NAME);
    plan.upload(context);
    List<Object> arguments = new ArrayList<>(kernel.parameters().size());
    long[] spans = chosen.grid.spans(range);
    for (int i = 0; i < chosen.grid.dimensions; i++) {
      arguments.add(range[i].low());
      arguments.add(range[i].high() + 1);
      if (chosen.grid.style == Grid.Style.SPANS) {
        arguments.add(spans[i]);
      }
    }
    for (int memory : chosen.memories) {
      MemoryPlan.Site site = plan.siteOf(memory, context);
      arguments.add(site.buffer());
      arguments.add(site.origin());
    }
    for (int position : chosen.arguments) {
      arguments.add(argument(chosen.routine.step(position), values));
    }
    if (chosen.canFail()) {
      fault = context.allocate(Type.LONG, Fault.MOST_DETAILS + 1);
      arguments.add(fault);
    }
    launch = kernel.bind(arguments.toArray());
    chosen.grid.lay(launch, range, kernel.maxWorkGroupSize());
  }

  boolean usesOnlyKeptData() {
    return launch != null && plan.usesOnlyKeptData(Objects.requireNonNull(variant).memories);
  }

  /** Whether it is a call of {@code forEach} just like this, in which no index can fail. */
  boolean repeats(
      Object body, boolean relaxed, int dimensions, long width, long height, long depth) {
    return fault == null
        && translation.routine.relaxed() == relaxed
        && translation.routine.groupSize() == 0
        && Objects.requireNonNull(variant).grid.dimensions == dimensions
        && range[0].low() + range[1].low() + range[2].low() == 0
        && range[0].length() == width
        && range[1].length() == height
        && range[2].length() == depth
        && translation.routine.captures().areStill(body, values);
  }

  /** Takes another call's values, if they differ only in numbers that no proof depends on. */
  @SuppressWarnings("ReferenceEquality") // Arrays and segments stand for themselves.
  boolean rebind(Translation other, @Nullable Object[] given, Interval[] indices) {
    if (other != translation || !Arrays.equals(indices, range)) {
      return false;
    }
    for (int i = 0; i < translation.data.size(); i++) {
      int number = translation.routine.memories().get(translation.data.get(i)).number();
      if (given[number] != values[number]) {
        return false;
      }
    }
    if (!translation.provesTheSame(values, given)) {
      return false;
    }
    List<Integer> arguments = Objects.requireNonNull(variant).arguments;
    for (int i = 0; i < arguments.size(); i++) {
      Step step = translation.routine.step(arguments.get(i));
      if (!Objects.equals(given[step.slot()], values[step.slot()])) {
        Objects.requireNonNull(launch).set("a" + step.slot(), argument(step, given));
      }
    }
    values = given;
    return true;
  }

  private static Number argument(Step step, @Nullable Object[] values) {
    return step.kind().argument(Captures.word(values[step.slot()]));
  }

  /** The kernel that it is bound to. */
  public String openClC() {
    return Objects.requireNonNull(variant).text;
  }

  /** Queues it. */
  public void run() {
    plan.useKeptData(Objects.requireNonNull(context));
    Objects.requireNonNull(launch).run();
  }

  /** Brings back what it wrote in host data that is not kept. */
  public void download() {
    plan.shipment.download();
  }

  /** The exception of an index that failed since the last time. If one can, this waits for them. */
  public @Nullable Throwable failure() {
    long[] words = fault == null ? null : fault.toArray();
    if (fault == null || words == null || words[0] == 0) {
      return null;
    }
    fault.fill(0);
    return Fault.noted(translation.routine, words, values);
  }

  @Override
  public void close() {
    plan.close();
    if (fault != null) {
      fault.close();
    }
    if (lease != null) {
      lease.close();
      lease = null;
    }
  }
}
