package dev.kiln;

import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.runtime.Allocation;
import dev.kiln.internal.runtime.Holdings;
import dev.kiln.internal.runtime.HostMemory;
import dev.kiln.internal.runtime.Lease;
import dev.kiln.internal.runtime.Workspace;
import dev.kiln.internal.transfer.DeviceCopies;
import dev.kiln.internal.transfer.Transfers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A buffer paired with host memory, between which transfers run in the background at the full speed
 * of the link. On a device that shares the host's memory, the two are the same bytes and a transfer
 * copies nothing.
 *
 * <p>Leave {@link #memory} alone from {@link #upload} until the commands that use the buffer are
 * done, and read results there only once a {@link #download} is complete.
 *
 * <p>Within one platform, OpenCL lets only one buffer work in the host memory, so the transfers of
 * one from {@code shareWith} copy.
 *
 * @param <A> the array type of the elements
 */
public final class PinnedBuffer<A> implements AutoCloseable {
  private final HostMemory host;
  private final Buffer<A> buffer;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment memory;

  /** The arena leads to its pinned buffer, and once neither can be reached it needs no closing. */
  private record Release(WeakReference<Arena> arena, HostMemory host) implements Lease.Release {
    @Override
    public void release(Holdings holdings, Allocation memory) {
      Arena open = arena.get();
      if (open != null) {
        open.close(); // Throws while I/O is using the memory, which must then stay.
      }
      holdings.destroy(memory);
      host.release();
    }
  }

  /** Takes over a reference to {@code host}. Call between the workspace's enter and leave. */
  private PinnedBuffer(Context context, HostMemory host, Type<A> type, long length) {
    Workspace workspace = context.workspace;
    this.host = host;
    long bytes = type.byteSize(length);
    synchronized (workspace.scheduler) {
      boolean inPlace = context.queues.sharesHostMemory() && host.claimFor(context.queues.device);
      Allocation allocation;
      try {
        allocation =
            inPlace
                ? workspace.pool.create(
                    bytes, Cl.MEM_READ_WRITE | Cl.MEM_USE_HOST_PTR, host.address)
                : workspace.pool.create(bytes, Cl.MEM_READ_WRITE, 0);
      } catch (RuntimeException e) {
        host.release();
        throw e;
      }
      allocation.inPlace = inPlace;
      var release = new Release(new WeakReference<>(arena), host);
      buffer = Buffer.owning(context, allocation, type, length, release);
    }
    // Whoever keeps only the segment keeps this too.
    memory = MemorySegment.ofAddress(host.address).reinterpret(bytes, arena, this::closed);
  }

  /** The arena's action on closing, which is there only to refer to this. */
  private void closed(MemorySegment unused) {}

  /** A pinned buffer on new host memory, or on that of {@code lender}. */
  static <A> PinnedBuffer<A> allocate(
      Context context, Type<A> type, long length, @Nullable HostMemory lender) {
    long bytes = type.byteSize(length);
    if (bytes == 0) {
      throw new IllegalArgumentException("a pinned buffer cannot be empty");
    }
    Workspace workspace = context.workspace;
    workspace.pool.checkSize(bytes);
    workspace.enter();
    try {
      HostMemory host =
          lender != null
              ? lender.retain()
              : context.queues.sharesHostMemory()
                  ? HostMemory.aligned(bytes)
                  : workspace.pool.makingRoom(
                      bytes, () -> HostMemory.pinned(workspace.driverContext, bytes));
      var pinned = new PinnedBuffer<>(context, host, type, length);
      return pinned.buffer.slice.allocation.inPlace
          ? pinned
          : Context.filled(
              pinned, pinned::close, () -> DeviceCopies.zero(context.queues, pinned.buffer.slice));
    } finally {
      workspace.leave();
    }
  }

  /**
   * A pinned buffer in another context, of any platform, with the same host memory. What one
   * downloads, the other can upload with no copy in between. Each is closed on its own.
   */
  public PinnedBuffer<A> shareWith(Context other) {
    return allocate(other, buffer.type(), buffer.length(), host);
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
    return Transfers.enqueue(buffer.slice, 0, memory.byteSize(), memory.address(), true).paced();
  }

  /**
   * Queues a transfer from {@link #buffer} to {@link #memory}, after the commands that write it.
   */
  public Completion download() {
    return Transfers.enqueue(buffer.slice, 0, memory.byteSize(), memory.address(), false).paced();
  }

  /** Waits for the commands that use either side, and frees both. Closing again does nothing. */
  @Override
  public void close() {
    buffer.slice.free();
  }
}
