package dev.kiln;

import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A buffer paired with host memory, between which transfers run in the background at the full speed
 * of the link. On a device that shares the host's memory, the two are the same bytes and a transfer
 * copies nothing.
 *
 * <p>Leave {@link #memory} alone from {@link #upload} until the commands that use the buffer are
 * done, and read results there only once a {@link #download} is complete.
 *
 * @param <A> the array type of the elements
 */
public final class PinnedBuffer<A> implements AutoCloseable {
  private static final long PAGE = 4096;

  private final Workspace workspace;
  private final Buffer<A> buffer;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment memory;
  private final Workspace.Owned ownership = this::free;
  private @Nullable PinnedMemory pinned;
  private long shared;

  PinnedBuffer(Context context, Type<A> type, long length) {
    workspace = context.workspace;
    long bytes = type.byteSize(length);
    if (bytes == 0) {
      throw new IllegalArgumentException("a pinned buffer cannot be empty");
    }
    workspace.pool.checkSize(bytes);
    Allocation allocation;
    long address;
    try {
      if (context.sharesHostMemory()) {
        shared = Native.allocate(bytes + PAGE);
        address = Math.ceilDiv(shared, PAGE) * PAGE; // Drivers use unaligned memory through a copy.
      } else {
        pinned = new PinnedMemory(workspace.driverContext, bytes);
        address = pinned.memory.fill((byte) 0).address();
      }
      synchronized (workspace.scheduler) {
        allocation =
            shared == 0
                ? workspace.pool.create(bytes, Cl.MEM_READ_WRITE, 0)
                : workspace.pool.create(bytes, Cl.MEM_READ_WRITE | Cl.MEM_USE_HOST_PTR, address);
        workspace.owned.add(ownership);
      }
    } catch (RuntimeException e) {
      freeHostMemory();
      throw e;
    }
    buffer = Buffer.viewOf(context, allocation, type, length);
    memory = MemorySegment.ofAddress(address).reinterpret(bytes, arena, null);
  }

  /** The host's side, for any thread. Using it after {@link #close} throws. */
  public MemorySegment memory() {
    return memory;
  }

  /** The device's side, to pass to kernels. It lives as long as this does. */
  public Buffer<A> buffer() {
    return buffer;
  }

  /** Queues a transfer from {@link #memory} to {@link #buffer}. */
  public Completion upload() {
    return Transfers.enqueue(buffer, 0, memory.byteSize(), memory.address(), true).paced();
  }

  /**
   * Queues a transfer from {@link #buffer} to {@link #memory}, after the commands that write it.
   */
  public Completion download() {
    return Transfers.enqueue(buffer, 0, memory.byteSize(), memory.address(), false).paced();
  }

  /** Waits for the commands that use either side, and frees both. Closing again does nothing. */
  @Override
  public void close() {
    buffer.closeAndAwait(ownership);
  }

  private void free() {
    arena.close(); // Throws while I/O is using the memory, which must then stay.
    synchronized (workspace.scheduler) {
      buffer.releaseSlices();
      workspace.pool.destroy(buffer.allocation);
    }
    freeHostMemory();
  }

  private void freeHostMemory() {
    if (pinned != null) {
      pinned.release();
    } else if (shared != 0) {
      Native.free(shared);
    }
  }
}
