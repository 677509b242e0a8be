package dev.kiln.internal.runtime;

import dev.kiln.OpenClException;
import dev.kiln.internal.device.DriverContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a context holds in the driver. Nothing here leads back to a context, a buffer or a
 * kernel, so it outlives a {@link Workspace} that is dropped, and is freed then.
 */
public final class Holdings extends Watch {
  private static final Set<Holdings> OPEN = ConcurrentHashMap.newKeySet();
  private static final long LARGE_BLOCK = 8 << 20;

  /** Freeing can wait for a kernel, or for the very thread that wants the memory. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  final DriverContext driverContext;
  final Scheduler scheduler;
  final BufferPool pool;
  final Staging smallStaging;
  final Staging largeStaging;

  /** Guarded by the scheduler, like {@link #visitors}. */
  public final Set<Workspace.Owned> owned = new LinkedHashSet<>();

  private int visitors;

  /** Takes over a use of the driver's context. */
  Holdings(Workspace owner, DriverContext driverContext, @Nullable Profiler profiler) {
    super(owner);
    this.driverContext = driverContext;
    scheduler = new Scheduler(driverContext, profiler);
    pool = new BufferPool(driverContext, scheduler, this::collectGarbage);
    smallStaging = new Staging(driverContext, pool, Workspace.SMALL_TRANSFER, 8);
    largeStaging = new Staging(driverContext, pool, LARGE_BLOCK, 3);
    OPEN.add(this);
  }

  /** Keeps all from being freed until {@link #leave}. Call with the scheduler's lock. */
  void enter() {
    visitors++;
  }

  void leave() {
    synchronized (scheduler) {
      visitors--;
      scheduler.notifyAll();
    }
  }

  /** Refuses further commands, and waits for visitors to leave; false if already closed. */
  boolean close() {
    synchronized (scheduler) {
      if (!scheduler.close()) {
        return false;
      }
      if (visitors > 0) {
        scheduler.awaitUntil(() -> visitors == 0);
      }
      return true;
    }
  }

  /** Frees one thing, unless that has been done. */
  public void release(Workspace.Owned one) {
    synchronized (scheduler) {
      if (!owned.remove(one)) {
        return;
      }
    }
    one.releaseWithContext();
  }

  /** Frees memory that must not be reused. */
  public void destroy(Allocation memory) {
    synchronized (scheduler) {
      pool.destroy(memory);
    }
  }

  /** Once closed, waits for all commands and frees all, starting with {@code first}. */
  void releaseAll(List<Workspace.Owned> first, List<RuntimeException> failures) {
    OPEN.remove(this);
    attempt(scheduler::releaseQueues, failures);
    for (Workspace.Owned one : first) {
      attempt(one::releaseWithContext, failures);
    }
    for (Workspace.Owned one : all().reversed()) {
      attempt(() -> release(one), failures);
    }
    pool.close();
    smallStaging.release();
    largeStaging.release();
    driverContext.release();
  }

  private List<Workspace.Owned> all() {
    synchronized (scheduler) {
      return new ArrayList<>(owned);
    }
  }

  static void attempt(Runnable step, List<RuntimeException> failures) {
    try {
      step.run();
    } catch (OpenClException lost) {
      // Whoever wanted a result from the device has been told.
    } catch (RuntimeException e) {
      failures.add(e);
    }
  }

  @Override
  boolean tryFree() {
    return false;
  }

  @Override
  void free() {
    if (close()) {
      releaseAll(List.of(), new ArrayList<>()); // There is nobody to tell of a failure.
    }
  }

  /**
   * Frees this context's dropped buffers and all dropped contexts, and returns whether there were
   * any. A full device is no reason for the JVM to look. Call with the scheduler's lock.
   */
  private boolean collectGarbage() {
    System.gc();
    List<Watch> watches = new ArrayList<>(OPEN);
    for (Workspace.Owned one : owned) {
      if (one instanceof Lease lease) {
        watches.add(lease);
      }
    }
    watches.removeIf(watch -> watch == this || !watch.refersTo(null));
    int before = owned.size() + OPEN.size();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (Watch watch : watches) {
        if (watch instanceof Holdings) {
          watch.startFreeing().join(Duration.ofNanos(deadline - System.nanoTime()));
        } else {
          watch.tryFree();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !watches.isEmpty() && owned.size() + OPEN.size() < before;
  }
}
