package dev.kiln.bench;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/**
 * A buffer with a side on the host, as an expert keeps it in JOCL. The host's side is pinned
 * memory, or on a device that shares the host's memory, a mapping of the buffer itself. Nothing
 * blocks.
 */
final class PinnedJocl {
  static final String PEER = "expert JOCL";

  final cl_mem onDevice;
  private final Jocl cl;
  private final cl_mem pinned;
  private final boolean inPlace;
  private final long bytes;
  private ByteBuffer mapped;

  /** It starts as the host's. */
  PinnedJocl(Jocl cl, long bytes, boolean inPlace) {
    this.cl = cl;
    this.bytes = bytes;
    this.inPlace = inPlace;
    pinned = cl.buffer(CL.CL_MEM_ALLOC_HOST_PTR, bytes);
    onDevice = inPlace ? pinned : cl.buffer(bytes);
    mapped = map(CL.CL_MAP_READ | CL.CL_MAP_WRITE);
    cl.finish();
  }

  private ByteBuffer map(long flags) {
    return CL.clEnqueueMapBuffer(cl.queue, pinned, false, flags, 0, bytes, 0, null, null, null);
  }

  MemorySegment onHost() {
    return MemorySegment.ofBuffer(mapped);
  }

  /** Hands it to the device, with the host's bytes if {@code copy}. */
  void toDevice(boolean copy) {
    if (inPlace) {
      CL.clEnqueueUnmapMemObject(cl.queue, pinned, mapped, 0, null, null);
    } else if (copy) {
      write(onDevice, 0, bytes);
    }
  }

  /** Hands it to the host, with the device's bytes if {@code copy}. */
  void toHost(boolean copy) {
    if (inPlace) {
      mapped = map(copy ? CL.CL_MAP_READ : CL.CL_MAP_WRITE);
    } else if (copy) {
      read(onDevice, 0, bytes);
    }
  }

  void write(cl_mem to, long offset, long length) {
    CL.clEnqueueWriteBuffer(cl.queue, to, false, offset, length, Pointer.to(mapped), 0, null, null);
    CL.clFlush(cl.queue);
  }

  void read(cl_mem from, long offset, long length) {
    CL.clEnqueueReadBuffer(
        cl.queue, from, false, offset, length, Pointer.to(mapped), 0, null, null);
    CL.clFlush(cl.queue);
  }

  void await() {
    cl.finish();
  }
}
