package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Native;
import dev.kiln.internal.device.DriverErrors;
import dev.kiln.internal.launch.PoclLimits;
import dev.kiln.internal.launch.Range;
import dev.kiln.internal.launch.SmallGroups;
import dev.kiln.internal.launch.Zeroing;
import dev.kiln.internal.program.GroupUse;
import dev.kiln.internal.program.TypeMeaning;
import dev.kiln.internal.runtime.Fence;
import dev.kiln.internal.runtime.Queue;
import dev.kiln.internal.runtime.Scheduler;
import dev.kiln.internal.runtime.Slice;
import dev.kiln.internal.runtime.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its arguments and range, to run any number of times. It holds nothing native.
 *
 * <p>The setters change this launch and return it; runs already queued keep what they had. Changing
 * a scalar and running again allocates nothing. Each method is atomic, but threads that want
 * different arguments should each {@linkplain Kernel#bind bind} their own launch.
 *
 * <p>CPU drivers compile again for each work-group size, so there Kiln starts with a few sizes.
 * Once an odd width has lost about 0.1 s to small groups, it gets a size that fits, for one more
 * compilation. A kernel that can see its group never does.
 */
public final class Launch {
  private static final long[] NONE = {};

  private final Kernel kernel;
  private final Context context;
  private final Scheduler scheduler;
  private final Argument[] arguments;
  private @Nullable Zeroing zeroing;
  private long[] global = NONE;
  private long[] local = NONE;
  private long[] offset = NONE;

  /** Worked out on the first run after a change. */
  private Range @Nullable [] ranges;

  /** The groups of each run, while they are small and a CPU might be given better ones. */
  private long smallGroups;

  /** Whether the driver has taken these ranges before. */
  private boolean accepted;

  /** Whether {@link #takesSvm} and the handles of slices are worked out for these buffers. */
  private boolean surveyed;

  private boolean takesSvm;

  Launch(Kernel kernel, @Nullable Object[] values) {
    this.kernel = kernel;
    this.context = kernel.program.context;
    this.scheduler = context.workspace.scheduler;
    List<Parameter> parameters = kernel.parameters();
    if (values.length != parameters.size()) {
      throw new IllegalArgumentException(
          kernel + " takes " + parameters.size() + " arguments, not " + values.length);
    }
    TypeMeaning[] meanings = kernel.meanings();
    arguments = new Argument[values.length];
    for (int i = 0; i < values.length; i++) {
      arguments[i] = new Argument(parameters.get(i), meanings[i]);
      setObject(i, values[i]);
    }
  }

  /** Runs one work-item for each point of a range with one, two or three dimensions. */
  public Launch over(long... globalSize) {
    synchronized (scheduler) {
      global = Range.sizes("global size", globalSize, 0);
      ranges = null;
      return this;
    }
  }

  /** Sets the work-group size, which must divide the range. Without it, Kiln chooses one. */
  public Launch local(long... localSize) {
    synchronized (scheduler) {
      local = Range.sizes("local size", localSize, 1);
      ranges = null;
      return this;
    }
  }

  /** Sets the first global id in each dimension. */
  public Launch offset(long... globalOffset) {
    synchronized (scheduler) {
      offset = Range.sizes("offset", globalOffset, 0);
      ranges = null;
      return this;
    }
  }

  /**
   * Clears a buffer before each run, as a kernel that adds into it needs. No other thread's command
   * comes between the two, and a run that is refused clears nothing.
   */
  public Launch zeroing(Buffer<?> buffer) {
    buffer.slice.requireIn(context.queues);
    synchronized (scheduler) {
      if (zeroing == null) {
        zeroing = new Zeroing(context.queues);
      }
      zeroing.add(buffer.slice);
      return this;
    }
  }

  /** Replaces the argument for the parameter with this name, or this position written out. */
  public Launch set(String parameter, int value) {
    return setInteger(indexOf(parameter), value, Scalar.INT);
  }

  /** Replaces the argument for the parameter with this name, or this position written out. */
  public Launch set(String parameter, long value) {
    return setInteger(indexOf(parameter), value, Scalar.LONG);
  }

  /** Replaces the argument for the parameter with this name, or this position written out. */
  public Launch set(String parameter, float value) {
    return setFloating(indexOf(parameter), value, Scalar.FLOAT);
  }

  /** Replaces the argument for the parameter with this name, or this position written out. */
  public Launch set(String parameter, double value) {
    return setFloating(indexOf(parameter), value, Scalar.DOUBLE);
  }

  /** Replaces an argument with anything that {@link Kernel#bind} takes. */
  public Launch set(String parameter, @Nullable Object value) {
    return setObject(indexOf(parameter), value);
  }

  private Launch setInteger(int index, long value, Scalar from) {
    synchronized (scheduler) {
      try {
        arguments[index].setInteger(value, from);
        return this;
      } catch (IllegalArgumentException e) {
        throw naming(index, e);
      }
    }
  }

  private Launch setFloating(int index, double value, Scalar from) {
    synchronized (scheduler) {
      try {
        arguments[index].setFloating(value, from);
        return this;
      } catch (IllegalArgumentException e) {
        throw naming(index, e);
      }
    }
  }

  private Launch setObject(int index, @Nullable Object value) {
    synchronized (scheduler) {
      try {
        arguments[index].set(value, context);
      } catch (IllegalArgumentException e) {
        throw naming(index, e);
      }
      surveyed = false;
      if (value instanceof Local) {
        ranges = null; // Its size is checked with them.
      }
      return this;
    }
  }

  private IllegalArgumentException naming(int index, IllegalArgumentException cause) {
    return new IllegalArgumentException(
        kernel.name() + ", parameter " + arguments[index].parameter + ": " + cause.getMessage());
  }

  private int indexOf(String parameter) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i].parameter.name().equals(parameter)) {
        return i;
      }
    }
    for (int i = 0; i < arguments.length; i++) {
      if (Integer.toString(i).equals(parameter)) {
        return i;
      }
    }
    throw new IllegalArgumentException(kernel + " has no parameter " + parameter);
  }

  /**
   * Queues the kernel and returns. It runs after earlier commands on its buffers, and at the latest
   * when something waits for it, such as a read of its results.
   */
  public void run() {
    Queue queue;
    long number;
    synchronized (scheduler) {
      queue = enqueue(null);
      number = queue.issued;
    }
    queue.pace(number);
  }

  /** Queues the kernel like {@link #run}, and returns a future for its end. */
  public CompletableFuture<Void> submit() {
    Fence end;
    synchronized (scheduler) {
      Queue queue = enqueue(null);
      end = Fence.DONE.and(queue, queue.issued);
    }
    return end.paced().future();
  }

  /**
   * Runs the kernel on an otherwise idle context, waits, and returns the time that the device spent
   * on it. Where the driver has no timer, it is the host's time from queueing to the end.
   */
  public Duration time() {
    context.finish();
    var stopwatch = new Stopwatch(context.queues.device);
    Queue queue;
    long number;
    try (stopwatch) {
      synchronized (scheduler) {
        queue = enqueue(stopwatch);
        number = queue.issued;
      }
      queue.await(number);
      return stopwatch.read();
    }
  }

  /** The bytes of local memory for each work-group: the kernel's own, and its arguments'. */
  public long localMemory() {
    synchronized (scheduler) {
      long bytes = kernel.localMemory();
      for (Argument argument : arguments) {
        if (argument.value instanceof Local room) {
          bytes += Math.min(room.type().byteSize(room.length()), Long.MAX_VALUE / 1024);
        }
      }
      return bytes;
    }
  }

  /** Issues one run, and returns the queue of its last command. Call with the scheduler's lock. */
  private Queue enqueue(@Nullable Stopwatch stopwatch) {
    if (!scheduler.turns.isEmpty()) {
      do {
        beginWithZeroed();
      } while (scheduler.awaitTurn());
    }
    // From here on the lock is never given up, so the run is one step.
    scheduler.checkOpen();
    Range[] parts = plan();
    Zeroing zeroed = zeroing;
    if (zeroed != null) {
      beginWithZeroed();
      setArguments();
      // Only the driver knows whether it takes groups past the kernel's limit, and only by trying.
      if (!accepted && parts.length > 0 && parts[0].groupSize() > kernel.maxWorkGroupSize()) {
        return zeroed.clearUndoably(() -> enqueue(parts, stopwatch));
      }
      zeroed.clear();
    }
    return enqueue(parts, stopwatch);
  }

  private Range[] plan() {
    kernel.program.checkKernelsLive();
    if (ranges == null) {
      checkLocalMemory();
      accepted = false;
      ranges = plan(/* fitted= */ false);
      boolean onCpu = context.device().capabilities().type() == DeviceType.CPU;
      smallGroups = onCpu && local.length == 0 ? SmallGroups.in(ranges, global) : 0;
    }
    if (smallGroups > 0 && kernel.smallGroups.add(global[0], smallGroups)) {
      smallGroups = 0;
      // Between two runs, only a kernel that cannot tell may have its groups changed.
      if (kernel.inDriver.sight() != GroupUse.Sight.GROUP) {
        ranges = plan(/* fitted= */ true);
      }
    }
    return ranges;
  }

  private Queue enqueue(Range[] parts, @Nullable Stopwatch stopwatch) {
    begin();
    setArguments();
    Queue queue =
        stopwatch == null ? context.queues.compute.choose() : context.queues.timingQueue();
    if (stopwatch != null) {
      stopwatch.start();
    }
    for (Range range : parts) {
      enqueue(queue, range, stopwatch != null);
      if (stopwatch != null) {
        stopwatch.add(queue.eventCovering(queue.issued));
      }
    }
    accepted = true;
    return queue;
  }

  /** Begins a command on the kernel's memory, which throws if any of that cannot be used. */
  private void begin() {
    scheduler.begin();
    if (!surveyed) {
      takesSvm = false;
      for (Argument argument : arguments) {
        takesSvm |= argument.isSvm();
        argument.keepApartFrom(arguments);
      }
      surveyed = true;
    }
    for (Argument argument : arguments) {
      if (argument.value instanceof Slice buffer) {
        buffer.use(argument.parameter.access() != Access.READ);
      }
    }
    if (takesSvm) {
      SvmBuffer.useAll(context.workspace);
    }
    if (kernel.hasSideEffects) {
      scheduler.hasSideEffects();
    }
  }

  private void beginWithZeroed() {
    begin();
    if (zeroing != null) {
      zeroing.use();
    }
  }

  private void setArguments() {
    if (takesSvm) {
      kernel.setSvmAddresses(SvmBuffer.addresses(context.workspace));
    } else {
      kernel.forgetSvmAddresses();
    }
    for (int i = 0; i < arguments.length; i++) {
      kernel.set(i, arguments[i], scheduler);
    }
  }

  private Range[] plan(boolean fitted) {
    Range[] planned = Range.plan(kernel.inDriver, global, local, offset, fitted);
    return PoclLimits.admit(kernel.program.built, kernel.name(), planned);
  }

  private void enqueue(Queue queue, Range range, boolean timed) {
    int waits = scheduler.prepareWaitList(queue);
    long event = scheduler.eventAddress(timed || (!queue.isFlooded() && queue.affordsEvent()));
    long sizes = scheduler.rangesAddress();
    long[] words = range.words();
    for (int i = 0; i < words.length; i++) {
      Native.MEMORY.set(JAVA_LONG, sizes + (long) Long.BYTES * i, words[i]);
    }
    while (true) {
      int status =
          queue.device.driver.call9(
              Call.ENQUEUE_ND_RANGE_KERNEL,
              queue.handle,
              kernel.inDriver.handle,
              range.dimensions(),
              range.hasOffset() ? sizes + Range.OFFSET * Long.BYTES : 0,
              sizes,
              sizes + Range.LOCAL * Long.BYTES,
              waits,
              scheduler.waitList(waits),
              event);
      if (status == Cl.SUCCESS) {
        scheduler.commit(queue, event, Span.Kind.KERNEL, kernel.name(), 0);
        return;
      }
      var failure = DriverErrors.of(Call.ENQUEUE_ND_RANGE_KERNEL, status, queue.device);
      context.workspace.pool.recoverFrom(failure, scheduler.bytesUsed());
    }
  }

  /** Some drivers abort the process instead of refusing. */
  private void checkLocalMemory() {
    long bytes = localMemory();
    long limit = context.device().capabilities().localMemory();
    if (bytes > limit) {
      throw new IllegalArgumentException(
          "%s needs %d bytes of local memory, past the limit of %d on %s"
              .formatted(kernel.name(), bytes, limit, context.device()));
    }
  }
}
