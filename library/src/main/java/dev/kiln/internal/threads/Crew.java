package dev.kiln.internal.threads;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Threads that help a caller with a short job, such as {@link Copies}.
 *
 * <p>A camera frame is copied in about the time that a parked thread takes to wake, which rules out
 * the common pool: on a machine with cores to spare, these threads spin briefly between jobs. The
 * caller always works on its own job, so it never waits for a helper that has not started.
 */
public final class Crew {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int HELPERS = Math.min(CORES <= 4 ? CORES : CORES * 3 / 4, 12) - 1;

  /** Whether helpers answer at once, instead of having to be woken. */
  static final boolean SPINS = CORES >= 8;

  private static final long SPIN_NANOS = SPINS ? 200_000 : 0;

  private static volatile @Nullable Job latest;

  private Crew() {}

  /** How many threads work on a job, the caller included. */
  public static int size() {
    return HELPERS + 1;
  }

  /** Runs {@code work} for each part, in parallel; after a failure, the rest are skipped. */
  public static void run(int parts, IntConsumer work) {
    if (parts == 1) {
      work.accept(0);
      return;
    }
    var job = new Job(parts, work);
    latest = job;
    for (int i = 0; i < Math.min(HELPERS, parts - 1); i++) {
      LockSupport.unpark(Helpers.THREADS[i]);
    }
    job.help();
    job.await();
  }

  /**
   * A view that helpers may use until {@link #run} returns. Only the caller can close memory that
   * is confined to it, and it is busy until then.
   */
  public static MemorySegment lend(MemorySegment memory) {
    if (!memory.scope().isAlive()) {
      throw new IllegalStateException("the memory's arena is closed");
    }
    boolean confinedToCaller =
        memory.isAccessibleBy(Thread.currentThread()) && !memory.isAccessibleBy(Helpers.STRANGER);
    if (!confinedToCaller) {
      return memory;
    }
    // The view of a file must not pass for plain memory that lasts forever.
    Arena arena = memory.isMapped() ? Arena.ofAuto() : Arena.global();
    MemorySegment view =
        MemorySegment.ofAddress(memory.address()).reinterpret(memory.byteSize(), arena, null);
    return memory.isReadOnly() ? view.asReadOnly() : view;
  }

  private static final class Helpers {
    static final Thread STRANGER = Threads.named("never-started").unstarted(() -> {});
    static final Thread[] THREADS = new Thread[HELPERS];

    static {
      for (int i = 0; i < HELPERS; i++) {
        THREADS[i] = Threads.named("copy-" + i).start(Crew::serve);
      }
    }
  }

  private static void serve() {
    long idleSince = System.nanoTime();
    while (true) {
      Job job = latest;
      if (job != null && job.help()) {
        idleSince = System.nanoTime();
      } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        LockSupport.park();
        idleSince = System.nanoTime();
      }
    }
  }

  private static final class Job {
    private final Thread caller = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger unfinished;
    private final int parts;
    private volatile @Nullable IntConsumer work;
    private volatile @Nullable Throwable failure;

    Job(int parts, IntConsumer work) {
      this.parts = parts;
      this.work = work;
      this.unfinished = new AtomicInteger(parts);
    }

    /** Takes parts until none is left; false if there was none. */
    boolean help() {
      boolean helped = false;
      for (int part; next.get() < parts && (part = next.getAndIncrement()) < parts; helped = true) {
        try {
          IntConsumer task = work;
          if (task != null) {
            task.accept(part);
          }
        } catch (RuntimeException | Error e) {
          failure = e;
          work = null;
        }
        if (unfinished.decrementAndGet() == 0 && !Thread.currentThread().equals(caller)) {
          LockSupport.unpark(caller);
        }
      }
      return helped;
    }

    void await() {
      boolean interrupted = false;
      for (long start = System.nanoTime(); unfinished.get() > 0; ) {
        if (System.nanoTime() - start < SPIN_NANOS) {
          Thread.onSpinWait();
        } else {
          LockSupport.park(this);
          interrupted |= Thread.interrupted();
        }
      }
      work = null; // The job stays reachable; the caller's arrays must not.
      if (interrupted) {
        caller.interrupt();
      }
      Throwable thrown = failure;
      if (thrown != null) {
        throw Threads.rethrow(thrown);
      }
    }
  }
}
