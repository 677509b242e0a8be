package dev.kiln.pipeline;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Moves a fixed number of slots from the free list, through one station per segment and one for
 * delivery, and back. Each station hands out its items in order, whatever order they arrive in. The
 * fixed number is what bounds memory and lets a slow consumer slow the producer.
 */
final class Conveyor {
  private final class Station {
    final @Nullable Slot[] arrived = new Slot[slots.size()];
    final Condition ready = lock.newCondition();
    long next;

    int place(long number) {
      return (int) (number % arrived.length);
    }
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final Condition stopping = lock.newCondition();
  private final List<Slot> slots;
  private final List<Station> stations = new ArrayList<>();
  private final ArrayDeque<Slot> free;
  private long submitted;
  private long delivered;
  private long dropped;
  private int filling;
  private boolean closing;
  private boolean stopped;
  private Slot.@Nullable Failure failure;

  Conveyor(List<Slot> slots, int stationCount) {
    this.slots = slots;
    this.free = new ArrayDeque<>(slots);
    for (int i = 0; i < stationCount; i++) {
      stations.add(new Station());
    }
  }

  /** A slot to fill and then {@link #publish} or {@link #abandon}; null for a dropped item. */
  @Nullable Slot claim(boolean mayWait) {
    lock.lock();
    try {
      checkAccepting();
      while (free.isEmpty() && mayWait) {
        awaitProgress();
        checkAccepting();
      }
      // The one used last is the likeliest to be in the processor's cache.
      Slot slot = free.pollLast();
      if (slot == null) {
        dropped++;
      } else {
        filling++;
      }
      return slot;
    } finally {
      lock.unlock();
    }
  }

  void publish(Slot slot, Slot.@Nullable Reply<?> reply) {
    lock.lock();
    try {
      checkAccepting();
      filling--;
      slot.number = submitted++;
      slot.reply = reply;
      put(0, slot);
    } finally {
      lock.unlock();
    }
  }

  void abandon(Slot slot) {
    lock.lock();
    try {
      filling--;
      free.add(slot);
      progress.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void put(int station, Slot slot) {
    lock.lock();
    try {
      Station to = stations.get(station);
      to.arrived[to.place(slot.number)] = slot;
      if (slot.number == to.next) {
        to.ready.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** The station's next item, or null once stopped. */
  @Nullable Slot take(int station) {
    lock.lock();
    try {
      Station from = stations.get(station);
      while (!stopped) {
        Slot slot = from.arrived[from.place(from.next)];
        if (slot != null) {
          from.arrived[from.place(from.next++)] = null;
          if (from.arrived[from.place(from.next)] != null) {
            from.ready.signal();
          }
          return slot;
        }
        from.ready.awaitUninterruptibly();
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  void recycle(Slot slot) {
    lock.lock();
    try {
      slot.reply = null;
      delivered++;
      free.add(slot);
      progress.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Refuses new items, and waits until the rest are delivered or this is stopped. */
  void drain() {
    lock.lock();
    try {
      closing = true;
      progress.signalAll();
      while (!stopped && delivered < submitted) {
        awaitProgress();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Wakes every waiter, and fails the futures of the items that are not delivered. */
  void stop(Slot.@Nullable Failure cause) {
    List<Slot.Reply<?>> unanswered = new ArrayList<>();
    lock.lock();
    try {
      if (stopped) {
        return;
      }
      stopped = true;
      failure = cause;
      for (Slot slot : slots) {
        if (slot.reply != null) {
          unanswered.add(slot.reply);
        }
      }
      stations.forEach(station -> station.ready.signalAll());
      progress.signalAll();
      stopping.signalAll();
    } finally {
      lock.unlock();
    }
    for (Slot.Reply<?> reply : unanswered) {
      reply.future().completeExceptionally(cause == null ? cancelled() : cause.toException());
    }
  }

  /** Sleeps; false once stopped. */
  boolean pause(long nanos) {
    lock.lock();
    try {
      for (long left = nanos; !stopped && left > 0; ) {
        left = stopping.awaitNanos(left);
      }
      return !stopped;
    } catch (InterruptedException e) {
      return !stopped;
    } finally {
      lock.unlock();
    }
  }

  /** Whether no submitter is writing into a slot; if {@code wait}, waits until that is so. */
  boolean fillersAreOut(boolean wait) {
    lock.lock();
    try {
      while (wait && filling > 0) {
        progress.awaitUninterruptibly();
      }
      return filling == 0;
    } finally {
      lock.unlock();
    }
  }

  long dropped() {
    lock.lock();
    try {
      return dropped;
    } finally {
      lock.unlock();
    }
  }

  void throwFailure() {
    lock.lock();
    try {
      if (failure != null) {
        throw failure.toException();
      }
    } finally {
      lock.unlock();
    }
  }

  private void checkAccepting() {
    throwFailure();
    if (closing) {
      throw new IllegalStateException("the pipeline is closed");
    }
    if (stopped) {
      throw cancelled();
    }
  }

  private static CancellationException cancelled() {
    return new CancellationException("the pipeline was cancelled");
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private void awaitProgress() {
    try {
      progress.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting for the pipeline");
    }
  }
}
