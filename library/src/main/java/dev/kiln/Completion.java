package dev.kiln;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The end of some queued commands. It holds nothing native, so it may simply be dropped. */
public final class Completion {
  static final Completion DONE = new Completion(null, 0, null);

  private final @Nullable Queue queue;
  private final long number;
  private final @Nullable Completion rest;

  private Completion(@Nullable Queue queue, long number, @Nullable Completion rest) {
    this.queue = queue;
    this.number = number;
    this.rest = rest;
  }

  /** The end of these commands and of command {@code otherNumber} on {@code other}. */
  Completion and(Queue other, long otherNumber) {
    return new Completion(other, otherNumber, this);
  }

  /**
   * Blocks until the commands are done. An interrupt does not end the wait; for that, or for a time
   * limit, use {@link #future}.
   *
   * @throws OpenClException if one failed
   */
  public void await() {
    for (Completion part = this; part != null && part.queue != null; part = part.rest) {
      part.queue.await(part.number);
    }
  }

  /**
   * A future that completes when the commands are done or one has failed. Its dependent actions run
   * on a virtual thread, and may block. Cancelling it does not stop the commands.
   */
  public CompletableFuture<Void> future() {
    try {
      Queue busy = busyQueue();
      if (busy == null) {
        return CompletableFuture.completedFuture(null);
      }
      // Drivers' callbacks can be lost or report a failure as success, so a thread waits instead.
      var future = new CompletableFuture<Void>();
      busy.waiter().execute(() -> complete(future));
      return future;
    } catch (OpenClException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void complete(CompletableFuture<Void> future) {
    try {
      await();
      Thread.startVirtualThread(() -> future.complete(null));
    } catch (RuntimeException | Error e) {
      Thread.startVirtualThread(() -> future.completeExceptionally(e));
    }
  }

  boolean isDone() {
    return busyQueue() == null;
  }

  /** Whether the commands are known to have succeeded, without asking the driver. */
  boolean isKnownDone() {
    return queue == null || rest == null || (queue.completed >= number && rest.isKnownDone());
  }

  /** Whether they are known to be over, even by failing. Needs no lock. */
  boolean hasEnded() {
    return queue == null
        || rest == null
        || (Math.max(queue.completed, queue.finished) >= number && rest.hasEnded());
  }

  /** Asks every queue, since asking also starts its commands. */
  private @Nullable Queue busyQueue() {
    Queue busy = null;
    for (Completion part = this; part != null && part.queue != null; part = part.rest) {
      busy = part.queue.isComplete(part.number) ? busy : part.queue;
    }
    return busy;
  }

  /** Returns this, once the caller is not too far ahead of the device. */
  Completion paced() {
    if (queue != null) {
      queue.pace(number);
    }
    return this;
  }
}
