package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.threads.Crew;
import java.lang.foreign.MemorySegment;

/**
 * Moves bytes between a buffer and the caller's memory.
 *
 * <p>The driver never sees the caller's memory, which the garbage collector may move and another
 * thread may free. A device that shares the host's memory is mapped, and the bytes are copied once.
 * For any other, several threads copy through pinned blocks while the link moves earlier ones.
 */
final class Transfers {
  private Transfers() {}

  static void write(Buffer<?> buffer, MemorySegment from) {
    transfer(buffer, from, true);
  }

  static void read(Buffer<?> buffer, MemorySegment to) {
    if (to.isReadOnly()) {
      throw new IllegalArgumentException("cannot read a buffer into read-only memory");
    }
    transfer(buffer, to, false);
  }

  private static void transfer(Buffer<?> buffer, MemorySegment host, boolean upload) {
    long bytes = buffer.byteSize();
    if (host.byteSize() != bytes) {
      throw new IllegalArgumentException(
          "the host memory has %d bytes, but %s has %d; slice the larger one"
              .formatted(host.byteSize(), buffer, bytes));
    }
    Context context = buffer.context;
    buffer.enter();
    try {
      if (bytes == 0) {
        return;
      }
      if (bytes <= Workspace.SMALL_TRANSFER) {
        throughBlock(buffer, context.workspace.smallStaging, host, 0, upload);
      } else if (context.sharesHostMemory()) {
        throughMapping(buffer, host, upload);
      } else {
        Staging staging = context.workspace.largeStaging;
        MemorySegment lent = Crew.lend(host);
        int blocks = Math.toIntExact(Math.ceilDiv(bytes, staging.blockBytes));
        Crew.run(blocks, i -> throughBlock(buffer, staging, lent, i * staging.blockBytes, upload));
      }
    } finally {
      buffer.leave();
    }
  }

  private static void throughMapping(Buffer<?> buffer, MemorySegment host, boolean upload) {
    var region = new MappedRegion(buffer, upload ? Access.WRITE : Access.READ);
    try {
      Crew.copy(upload ? host : region.memory, upload ? region.memory : host);
    } finally {
      region.unmap();
    }
  }

  private static void throughBlock(
      Buffer<?> buffer, Staging staging, MemorySegment host, long at, boolean upload) {
    long bytes = Math.min(staging.blockBytes, host.byteSize() - at);
    Staging.Block block = staging.take();
    try {
      if (upload) {
        MemorySegment.copy(host, at, block.memory, 0, bytes);
      }
      Completion done = enqueue(buffer, at, bytes, block.memory.address(), upload);
      block.busyUntil = done;
      if (!upload) {
        done.await();
        block.busyUntil = null;
        MemorySegment.copy(block.memory, 0, host, at, bytes);
      }
    } finally {
      staging.give(block);
    }
  }

  /** Queues a transfer with memory that Kiln owns, which must stay until it is complete. */
  static Completion enqueue(
      Buffer<?> buffer, long at, long bytes, long hostAddress, boolean upload) {
    return buffer.context.issue(
        upload ? Span.Kind.UPLOAD : Span.Kind.DOWNLOAD,
        bytes,
        () -> buffer.use(upload),
        upload ? Call.ENQUEUE_WRITE_BUFFER : Call.ENQUEUE_READ_BUFFER,
        buffer.allocation.handle,
        0,
        buffer.byteOffset + at,
        bytes,
        hostAddress);
  }
}
