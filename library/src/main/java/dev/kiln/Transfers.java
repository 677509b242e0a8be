package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.threads.Crew;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Moves bytes between a buffer and the caller's memory.
 *
 * <p>The driver never sees the caller's memory, which the garbage collector may move and another
 * thread may free. A device that shares the host's memory is mapped, and the bytes are copied once.
 * For any other, all cores copy one pinned block while the link moves another.
 */
final class Transfers {
  private static final long PAGE = 4096;
  private static final long MIN_PIECE = 2 << 20;
  private static final int READ_AHEAD = 3;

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
      boolean small = bytes <= Workspace.SMALL_TRANSFER;
      Staging staging = small ? context.workspace.smallStaging : context.workspace.largeStaging;
      if (!small && context.sharesHostMemory()) {
        throughMapping(buffer, host, upload);
      } else if (upload) {
        stageUp(buffer, staging, host);
      } else {
        stageDown(buffer, staging, host);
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

  /** Enough pieces to overlap copying with the link, but not so many that their commands tell. */
  private static long pieceBytes(Staging staging, long bytes) {
    return Math.min(staging.blockBytes, Math.max(MIN_PIECE, Math.ceilDiv(bytes, 4 * PAGE) * PAGE));
  }

  private static void stageUp(Buffer<?> buffer, Staging staging, MemorySegment from) {
    long piece = pieceBytes(staging, from.byteSize());
    for (long at = 0; at < from.byteSize(); at += piece) {
      long bytes = Math.min(piece, from.byteSize() - at);
      Staging.Block block = staging.take();
      try {
        Crew.copy(from.asSlice(at, bytes), block.memory);
        block.busyUntil = enqueue(buffer, at, bytes, block.memory.address(), true);
      } finally {
        staging.give(block);
      }
    }
  }

  private static void stageDown(Buffer<?> buffer, Staging staging, MemorySegment to) {
    long total = to.byteSize();
    long piece = pieceBytes(staging, total);
    var coming = new ArrayDeque<Staging.Block>(READ_AHEAD);
    try {
      for (long at = 0, asked = 0; at < total; at += piece) {
        for (; asked < total && coming.size() < READ_AHEAD; asked += piece) {
          Staging.Block block = staging.take();
          coming.add(block);
          block.busyUntil =
              enqueue(buffer, asked, Math.min(piece, total - asked), block.memory.address(), false);
        }
        Staging.Block next = coming.getFirst();
        next.awaitFree();
        Crew.copy(next.memory.asSlice(0, Math.min(piece, total - at)), to.asSlice(at));
        staging.give(coming.removeFirst());
      }
    } finally {
      coming.forEach(staging::give);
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
