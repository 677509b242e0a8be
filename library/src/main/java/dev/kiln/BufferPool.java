package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import java.util.ArrayDeque;
import java.util.Iterator;

/**
 * Allocates a context's device memory, and keeps some of what is closed for reuse. Commands still
 * queued on such memory are in its {@link Allocation}'s record, so the next owner's commands run
 * after them. Guarded by the scheduler.
 */
final class BufferPool {
  private static final int MAX_IDLE = 64;

  private final DriverContext context;
  private final ArrayDeque<Allocation> idle = new ArrayDeque<>();
  private final long maxAllocation;
  private final long globalMemory;
  private final long maxIdleBytes;
  private final boolean exact;
  private long idleBytes;
  private long liveBytes;

  BufferPool(DriverContext context) {
    this.context = context;
    long allocation = Long.MAX_VALUE;
    long memory = Long.MAX_VALUE;
    for (Device device : context.devices) {
      allocation = Math.min(allocation, device.capabilities().maxAllocation());
      memory = Math.min(memory, device.capabilities().globalMemory());
    }
    maxAllocation = allocation;
    globalMemory = memory;
    // Slack or reuse would hide the very faults that a simulator is there to find.
    exact = context.device().capabilities().type() == DeviceType.SIMULATOR;
    maxIdleBytes = exact ? 0 : memory / 8;
  }

  Allocation take(long bytes) {
    long capacity = capacityFor(bytes);
    for (Iterator<Allocation> it = idle.descendingIterator(); it.hasNext(); ) {
      Allocation candidate = it.next();
      if (candidate.capacity == capacity) {
        it.remove();
        idleBytes -= capacity;
        liveBytes += capacity;
        return candidate;
      }
    }
    return create(liveBytes + capacity > globalMemory ? bytes : capacity, Cl.MEM_READ_WRITE, 0);
  }

  /** Rounds up by at most a sixteenth, so that similar sizes can reuse each other's memory. */
  private long capacityFor(long bytes) {
    checkSize(bytes);
    long step = exact ? 1 : Math.max(256, Long.highestOneBit(bytes) / 16);
    return Math.min(maxAllocation, Math.ceilDiv(Math.max(1, bytes), step) * step);
  }

  void checkSize(long bytes) {
    if (bytes > maxAllocation) {
      throw new IllegalArgumentException(
          "a buffer of %d bytes passes the limit of %d on %s"
              .formatted(bytes, maxAllocation, context.device()));
    }
  }

  /** New memory, which is not from the pool. */
  Allocation create(long capacity, int flags, long hostAddress) {
    return create(
        capacity, Call.CREATE_BUFFER, context.handle(), flags, Math.max(1, capacity), hostAddress);
  }

  /** New memory of any kind, from a call that creates a {@code cl_mem}. */
  Allocation create(long capacity, Call call, long... arguments) {
    // Drivers that allocate on first use would report this late, or let the system kill us.
    trimTo(globalMemory - liveBytes - capacity);
    if (liveBytes + capacity > globalMemory) {
      throw outOfMemory(call, Cl.MEM_OBJECT_ALLOCATION_FAILURE, capacity);
    }
    while (true) {
      try {
        long handle = context.device().create(call, arguments);
        liveBytes += capacity;
        return new Allocation(handle, capacity);
      } catch (OpenClException e) {
        recoverFrom(e, call, capacity);
      }
    }
  }

  /** Returns if a failed call is worth another try, having freed the idle memory; else throws. */
  void recoverFrom(OpenClException failure, Call call, long bytes) {
    if (!failure.isOutOfMemory() || failure instanceof DeviceLostException) {
      throw failure;
    }
    if (idle.isEmpty()) {
      throw failure.code() == Cl.MEM_OBJECT_ALLOCATION_FAILURE
          ? outOfMemory(call, failure.code(), bytes)
          : failure;
    }
    trimTo(-1);
  }

  private OpenClException outOfMemory(Call call, int code, long bytes) {
    String wanted = bytes == 0 ? "" : " for " + bytes + " more bytes";
    return new OpenClException(
        "%s has no memory%s: this context holds %d bytes of the device's %d"
            .formatted(context.device(), wanted, liveBytes, globalMemory),
        call,
        code,
        context.device());
  }

  void give(Allocation allocation) {
    if (allocation.shared) {
      destroy(allocation);
      return;
    }
    liveBytes -= allocation.capacity;
    idle.add(allocation);
    idleBytes += allocation.capacity;
    trimTo(maxIdleBytes);
  }

  /** Frees memory that must not be reused. */
  void destroy(Allocation allocation) {
    liveBytes -= allocation.capacity;
    release(allocation);
  }

  private void release(Allocation allocation) {
    allocation.subBuffers.release(context.device());
    context.device().release(Call.RELEASE_MEM_OBJECT, allocation.handle);
  }

  /** Frees the oldest idle memory down to {@code bytes}; all of it for a negative number. */
  void trimTo(long bytes) {
    while (!idle.isEmpty() && (idleBytes > bytes || idle.size() > MAX_IDLE)) {
      Allocation oldest = idle.removeFirst();
      idleBytes -= oldest.capacity;
      release(oldest);
    }
  }
}
