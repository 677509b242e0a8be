package dev.kiln.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.OpenClException;
import dev.kiln.Span;
import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Native;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.device.DriverErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a context's commands in order, so that users pass no events. Its monitor is the context's
 * one lock, and is held while waiting for a device only when memory has run out.
 *
 * <p>A command is issued under the lock in steps: {@link #begin}, {@link #uses} for each piece of
 * memory, {@link #awaitTurn}, then {@link #enqueue}. It must follow the last writer of what it
 * reads, and all users of what it writes. A queue keeps that order by itself. For each other queue,
 * one event goes in the wait list. The steps fill fields that are reused, so that a launch
 * allocates nothing.
 */
public final class Scheduler {
  /** Where the command's event arrives, then room for a launch's ranges and one argument. */
  private static final int RANGES = 8;

  private static final int VALUE = RANGES + 9 * Long.BYTES;
  private static final int ZERO = VALUE + Long.BYTES;
  private static final int WAIT_LIST = ZERO + Long.BYTES;

  /** Compute, upload, download and timing. */
  private static final int QUEUES_PER_DEVICE = 3 * QueueSet.MAX_QUEUES + 1;

  public final @Nullable Profiler profiler;

  /** Whether a kernel that may call printf has been bound. */
  public volatile boolean prints;

  public final Turns turns = new Turns(this);

  private final DriverContext context;
  private final List<Queue> queues = new ArrayList<>();
  private final long scratch;
  private @Nullable Allocation sideEffects;
  private boolean closed;
  private @Nullable OpenClException failure;

  private final long[] needed;
  private Allocation[] touched = new Allocation[8];
  private boolean[] written = new boolean[8];
  private int touchedCount;

  Scheduler(DriverContext context, @Nullable Profiler profiler) {
    this.context = context;
    this.profiler = profiler;
    this.needed = new long[QUEUES_PER_DEVICE * context.devices.size()];
    this.scratch = Native.allocate(WAIT_LIST + (long) Long.BYTES * needed.length);
  }

  Queue newQueue(ClDevice device, String purpose, boolean timed) {
    long properties = timed || profiler != null ? Cl.QUEUE_PROFILING_ENABLE : 0;
    long handle =
        device.create(Call.CREATE_COMMAND_QUEUE, context.handle(), device.handle(), properties);
    return addQueue(device, purpose, handle);
  }

  /** Takes over a reference to an in-order queue. */
  Queue addQueue(ClDevice device, String purpose, long handle) {
    var queue = new Queue(this, device, queues.size(), purpose, handle);
    queues.add(queue);
    return queue;
  }

  /** Native room for a launch's offset, global and local sizes, valid under the lock. */
  public long rangesAddress() {
    return scratch + RANGES;
  }

  /** Native room for one scalar, valid under the lock. */
  public long valueAddress() {
    return scratch + VALUE;
  }

  /** A zero byte that lasts as long as the queues. */
  public long zeroAddress() {
    return scratch + ZERO;
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the context is closed");
    }
    checkHealthy();
  }

  public boolean isClosed() {
    return closed;
  }

  /** Once queued work has failed, no buffer's contents can be trusted. */
  void checkHealthy() {
    if (failure != null) {
      throw DriverErrors.again(failure);
    }
  }

  public synchronized void fail(OpenClException cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  public void begin() {
    checkOpen();
    beginEvenIfClosing();
  }

  public void beginEvenIfClosing() {
    Arrays.fill(needed, 0, queues.size(), 0);
    touchedCount = 0;
  }

  public void uses(Allocation memory, boolean writes) {
    if (touchedCount == touched.length) {
      touched = Arrays.copyOf(touched, 2 * touchedCount);
      written = Arrays.copyOf(written, 2 * touchedCount);
    }
    touched[touchedCount] = memory;
    written[touchedCount++] = writes;
    if (writes) {
      for (int id = 0; id < Math.min(needed.length, memory.used.length); id++) {
        needed[id] = Math.max(needed[id], memory.used[id]);
      }
    } else if (memory.writer != null) {
      needed[memory.writer.id] = Math.max(needed[memory.writer.id], memory.written);
    }
  }

  /** Orders the command with all that change programs' own variables, or print. */
  public void hasSideEffects() {
    if (sideEffects == null) {
      sideEffects = new Allocation(0, 0);
    }
    uses(sideEffects, true);
  }

  /**
   * Waits, giving up the lock, if the command that has been begun would fall within another
   * thread's turn. True if so: the command must begin again.
   */
  public boolean awaitTurn() {
    boolean waits =
        !turns.isEmpty()
            && turns.isTaken(
                Arrays.copyOf(touched, touchedCount), Arrays.copyOf(written, touchedCount));
    if (waits) {
      takeTurn().close();
    }
    return waits;
  }

  /** Keeps other threads off the memory that {@code uses} names, for a call of several steps. */
  public synchronized Turns.Turn takeTurn(Runnable uses) {
    begin();
    uses.run();
    return takeTurn();
  }

  private Turns.Turn takeTurn() {
    return turns.take(Arrays.copyOf(touched, touchedCount), Arrays.copyOf(written, touchedCount));
  }

  /** Gives up the lock until the condition holds. Whoever brings that about must notify. */
  synchronized void awaitUntil(BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether the command that has been begun must follow everything on this queue. */
  boolean needsAllOf(Queue queue) {
    return needed[queue.id] >= queue.issued;
  }

  /** Whether the command that has been begun uses memory that another binding holds too. */
  boolean usesSharedMemory() {
    for (int i = 0; i < touchedCount; i++) {
      if (touched[i].shared) {
        return true;
      }
    }
    return false;
  }

  /** The size of all memory that the command that has been begun uses. */
  public long bytesUsed() {
    return Arrays.stream(touched, 0, touchedCount).distinct().mapToLong(m -> m.capacity).sum();
  }

  /** Waits for all commands, as the last way to free memory; false if there were none. */
  boolean finishUnderLock() {
    boolean any = false;
    for (Queue queue : queues) {
      any |= queue.finish();
    }
    return any;
  }

  /** Writes the wait list for a command on {@code queue}, and returns its length. */
  public int prepareWaitList(Queue queue) {
    int count = 0;
    for (int id = 0; id < queues.size(); id++) {
      Queue other = queues.get(id);
      if (id == queue.id || other.completed >= needed[id] || queue.follows(other, needed[id])) {
        needed[id] = 0;
      } else {
        Native.MEMORY.set(
            JAVA_LONG, waitList(1) + (long) Long.BYTES * count++, other.eventCovering(needed[id]));
      }
    }
    return count;
  }

  /** The wait list's address, which OpenCL wants null for an empty list. */
  public long waitList(int count) {
    return count == 0 ? 0 : scratch + WAIT_LIST;
  }

  /** Where the driver should put the command's event, or null for none. */
  public long eventAddress(boolean wanted) {
    return wanted || profiler != null ? scratch : 0;
  }

  /** Records a command that the driver accepted, and returns its number. */
  public long commit(Queue queue, long eventAddress, Span.Kind kind, String name, long bytes) {
    long number = ++queue.issued;
    for (int i = 0; i < touchedCount; i++) {
      touched[i].record(queue, number, written[i]);
    }
    for (int id = 0; id < queues.size(); id++) {
      if (needed[id] != 0) {
        queue.follow(queues.get(id), needed[id]);
      }
    }
    if (eventAddress != 0) {
      long event = Native.MEMORY.get(JAVA_LONG, eventAddress);
      queue.keep(event);
      if (profiler != null) {
        profiler.issued(queue, event, kind, name, bytes);
      }
    }
    FlightEvents.command(kind, name, queue.device, bytes);
    return number;
  }

  /** Issues a command; {@code arguments} are those between the queue and the wait list. */
  public Fence enqueue(Queue queue, Span.Kind kind, long bytes, Call call, long... arguments) {
    queue.device.require(call);
    int waits = prepareWaitList(queue);
    // Somebody nearly always waits for a transfer, and seldom for a fill or a copy.
    long event =
        eventAddress(
            kind == Span.Kind.UPLOAD || kind == Span.Kind.DOWNLOAD || queue.affordsEvent());
    long[] all = new long[arguments.length + 4];
    all[0] = queue.handle;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    all[all.length - 3] = waits;
    all[all.length - 2] = waitList(waits);
    all[all.length - 1] = event;
    queue.device.check(call, (int) queue.device.driver.call(call, all));
    return Fence.DONE.and(queue, commit(queue, event, kind, kind.label(), bytes));
  }

  /** The last command so far on each queue. */
  public synchronized Fence everything() {
    checkOpen();
    Fence last = Fence.DONE;
    for (Queue queue : queues) {
      queue.countForeignCommands();
      last = last.and(queue, queue.issued);
    }
    return last;
  }

  /** The last command on each queue that reads or writes this memory. */
  public synchronized Fence lastUses(Allocation memory) {
    Fence last = Fence.DONE;
    for (int id = 0; id < Math.min(queues.size(), memory.used.length); id++) {
      last = last.and(queues.get(id), memory.used[id]);
    }
    for (Queue queue : queues) {
      if (memory.shared && queue.shared) {
        queue.countForeignCommands();
        last = last.and(queue, queue.issued);
      }
    }
    return last;
  }

  /** Delivers the spans and printed text of what has finished. Call without the lock. */
  void reportCompleted() {
    if (prints) {
      Native.flushOutput();
    }
    if (profiler != null) {
      profiler.report(this);
    }
  }

  /** Refuses further commands; false if that was already so. */
  boolean close() {
    boolean wasOpen = !closed;
    closed = true;
    return wasOpen;
  }

  /** Waits for every queue, whether or not its work failed. Call without the lock. */
  void drain() {
    List<Queue> all;
    synchronized (this) {
      all = List.copyOf(queues);
      for (Queue queue : all) {
        queue.countForeignCommands();
      }
    }
    for (Queue queue : all) {
      queue.drain();
    }
  }

  /** Waits for the queues of a closed scheduler, and releases them. Call without the lock. */
  void releaseQueues() {
    drain();
    reportCompleted();
    synchronized (this) {
      if (profiler != null) {
        profiler.discard();
      }
      for (Queue queue : queues) {
        queue.release();
      }
      Native.free(scratch);
    }
  }
}
