package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Native;
import java.lang.foreign.MemorySegment;

/** A non-empty buffer's bytes as the driver has mapped them for the host. */
final class MappedRegion {
  final MemorySegment memory;
  private final Allocation allocation;
  private final Queue queue;
  private final boolean writes;

  /** Maps the buffer, and waits for that. Call without the scheduler's lock. */
  MappedRegion(Buffer<?> buffer, Access access) {
    allocation = buffer.allocation;
    writes = access != Access.READ;
    Scheduler scheduler = buffer.context.workspace.scheduler;
    long bytes = buffer.byteSize();
    long number;
    synchronized (scheduler) {
      scheduler.begin();
      buffer.use(writes);
      queue = buffer.context.computeQueue();
      int waits = scheduler.prepareWaitList(queue);
      long event = scheduler.eventAddress(true);
      long address =
          buffer.context.workspace.pool.makingRoom(
              bytes, () -> enqueueMap(buffer, access, waits, event));
      memory = Native.MEMORY.asSlice(address, bytes);
      number =
          scheduler.commit(
              queue, event, Span.Kind.DOWNLOAD, "map", access == Access.WRITE ? 0 : bytes);
    }
    queue.await(number);
  }

  private long enqueueMap(Buffer<?> buffer, Access access, int waits, long event) {
    return queue.device.create(
        Call.ENQUEUE_MAP_BUFFER,
        queue.handle,
        allocation.handle,
        0,
        flags(access, queue.device),
        buffer.byteOffset,
        buffer.byteSize(),
        waits,
        queue.scheduler.waitList(waits),
        event);
  }

  private static int flags(Access access, Device device) {
    return switch (access) {
      case READ -> Cl.MAP_READ;
      case READ_WRITE -> Cl.MAP_READ | Cl.MAP_WRITE;
      case WRITE -> device.isAtLeast(1, 2) ? Cl.MAP_WRITE_INVALIDATE_REGION : Cl.MAP_WRITE;
    };
  }

  /** Gives the bytes back to the device. This works while the context is closing. */
  void unmap() {
    Scheduler scheduler = queue.scheduler;
    synchronized (scheduler) {
      scheduler.beginEvenIfClosing();
      scheduler.uses(allocation, writes);
      try {
        scheduler.enqueue(
            queue,
            Span.Kind.UPLOAD,
            writes ? memory.byteSize() : 0,
            Call.ENQUEUE_UNMAP_MEM_OBJECT,
            allocation.handle,
            memory.address());
      } catch (OpenClException e) {
        scheduler.fail(e); // The memory stays mapped, so commands on it would be undefined.
        throw e;
      }
    }
  }
}
