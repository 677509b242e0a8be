package dev.kiln.internal.transfer;

import dev.kiln.Access;
import dev.kiln.Span;
import dev.kiln.internal.cl.Call;
import dev.kiln.internal.runtime.Fence;
import dev.kiln.internal.runtime.Slice;
import dev.kiln.internal.runtime.Staging;
import dev.kiln.internal.runtime.Turns;
import dev.kiln.internal.runtime.Workspace;
import dev.kiln.internal.types.Payload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.LongFunction;

/**
 * Moves bytes between a buffer and the caller's memory.
 *
 * <p>The driver never sees the caller's memory, which the garbage collector may move and another
 * thread may free. A device that shares the host's memory is mapped or {@linkplain DirectAccess
 * reached directly}, and the bytes are copied once. For any other, all cores copy one pinned block
 * while the link moves another.
 */
public final class Transfers {
  private static final long PAGE = 4096;
  private static final long MIN_PIECE = 2 << 20;
  private static final int READ_AHEAD = 3;

  /** Up to this size, copying twice costs less than waiting for a mapping. */
  static final long UNMAPPED = 512 << 10;

  private Transfers() {}

  /** Replaces the buffer's contents, which stay as they were if the payload refuses. */
  public static void write(Slice buffer, Payload from) {
    checkSize(buffer, from);
    if (!from.mayRefuse() || from.bytes() <= UNMAPPED) {
      fill(buffer, from);
      return;
    }
    try (Slice whole = buffer.queues.allocate(buffer.type, buffer.length)) {
      fill(whole, from);
      DeviceCopies.copy(whole, buffer);
    }
  }

  /**
   * Like {@link #write} for a new buffer, which may be left half written if the payload refuses.
   */
  public static void fill(Slice buffer, Payload from) {
    transfer(buffer, from, true);
  }

  public static void read(Slice buffer, Payload to) {
    checkSize(buffer, to);
    transfer(buffer, to, false);
  }

  private static void checkSize(Slice buffer, Payload host) {
    if (host.bytes() != buffer.byteSize()) {
      throw new IllegalArgumentException(
          "the host memory has %d bytes, but %s has %d; slice the larger one"
              .formatted(host.bytes(), buffer, buffer.byteSize()));
    }
  }

  private static void transfer(Slice buffer, Payload host, boolean upload) {
    long bytes = host.bytes();
    Workspace workspace = buffer.queues.workspace;
    Staging staging =
        bytes <= Workspace.SMALL_TRANSFER ? workspace.smallStaging : workspace.largeStaging;
    buffer.enter();
    try {
      if (bytes == 0
          || DirectAccess.move(buffer, host, upload, bytesThere -> host.move(0, bytesThere))) {
        return;
      }
      boolean mapped =
          (bytes > UNMAPPED && buffer.queues.sharesHostMemory())
              || host.unit() > staging.blockBytes;
      // A transfer of one piece is one command, which no other thread can come into the middle of.
      try (Turns.Turn _ = mapped || bytes > MIN_PIECE ? buffer.takeTurn(upload) : null) {
        if (mapped) {
          throughMapping(buffer, host, upload);
        } else {
          stage(
              staging,
              host,
              upload,
              (at, size, address) -> enqueue(buffer, at, size, address, upload));
        }
      }
    } finally {
      buffer.leave();
    }
  }

  /** Moves a small payload with one command on the memory, which gets the block's address. */
  static void inOneBlock(Slice memory, Payload host, boolean upload, LongFunction<Fence> command) {
    memory.enter();
    try {
      stage(
          memory.queues.workspace.smallStaging,
          host,
          upload,
          (_, _, address) -> command.apply(address));
    } finally {
      memory.leave();
    }
  }

  private static void throughMapping(Slice buffer, Payload host, boolean upload) {
    var region = new MappedRegion(buffer, upload ? Access.WRITE : Access.READ);
    MemorySegment mapped = region.await();
    try {
      host.move(0, mapped);
    } finally {
      region.unmap();
    }
  }

  /** Queues the transfer of one piece, between the device and a block's address. */
  private interface Link {
    Fence enqueue(long at, long bytes, long address);
  }

  /**
   * Uses enough pieces to overlap copying with the link, but few enough that their commands cost
   * little.
   */
  private static void stage(Staging staging, Payload host, boolean upload, Link link) {
    long quarter = Math.ceilDiv(host.bytes(), 4 * PAGE) * PAGE;
    long piece = Math.min(staging.blockBytes, Math.max(MIN_PIECE, quarter));
    piece = Math.max(1, piece / host.unit()) * host.unit();
    if (upload) {
      stageUp(staging, host, piece, link);
    } else {
      stageDown(staging, host, piece, link);
    }
  }

  private static void stageUp(Staging staging, Payload from, long piece, Link link) {
    for (long at = 0; at < from.bytes(); at += piece) {
      long bytes = Math.min(piece, from.bytes() - at);
      Staging.Block block = staging.take();
      try {
        from.move(at, block.memory.asSlice(0, bytes));
        block.busyUntil = link.enqueue(at, bytes, block.memory.address());
      } finally {
        staging.give(block);
      }
    }
  }

  private static void stageDown(Staging staging, Payload to, long piece, Link link) {
    long total = to.bytes();
    var coming = new ArrayDeque<Staging.Block>(READ_AHEAD);
    try {
      for (long at = 0, asked = 0; at < total; at += piece) {
        for (; asked < total && coming.size() < READ_AHEAD; asked += piece) {
          Staging.Block block = staging.take();
          coming.add(block);
          block.busyUntil =
              link.enqueue(asked, Math.min(piece, total - asked), block.memory.address());
        }
        Staging.Block next = coming.getFirst();
        next.awaitFree();
        to.move(at, next.memory.asSlice(0, Math.min(piece, total - at)));
        staging.give(coming.removeFirst());
      }
    } finally {
      for (Staging.Block block : coming) {
        staging.give(block);
      }
    }
  }

  /** Queues a transfer with memory that Kiln owns, which must stay until it is complete. */
  public static Fence enqueue(Slice buffer, long at, long bytes, long hostAddress, boolean upload) {
    return buffer.queues.issue(
        upload ? Span.Kind.UPLOAD : Span.Kind.DOWNLOAD,
        bytes,
        () -> buffer.use(upload || buffer.allocation.inPlace),
        upload ? Call.ENQUEUE_WRITE_BUFFER : Call.ENQUEUE_READ_BUFFER,
        buffer.allocation.handle,
        0,
        buffer.byteOffset + at,
        bytes,
        hostAddress);
  }
}
