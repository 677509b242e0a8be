package dev.kiln;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Pinned blocks of one size, through which a context's transfers pass. Thread-safe. */
final class Staging {
  /** A block, with the command that may still be using it. */
  static final class Block {
    final MemorySegment memory;
    @Nullable Completion busyUntil;
    private final PinnedMemory pinned;

    Block(PinnedMemory pinned) {
      this.pinned = pinned;
      this.memory = pinned.memory;
    }

    void awaitFree() {
      if (busyUntil != null) {
        busyUntil.await();
        busyUntil = null;
      }
    }
  }

  final long blockBytes;
  private final DriverContext context;
  private final BufferPool pool;
  private final int enough;
  private final ArrayDeque<Block> idle = new ArrayDeque<>();
  private int count;

  /** Past {@code enough} blocks, a thread waits for an earlier transfer instead of adding one. */
  Staging(DriverContext context, BufferPool pool, long blockBytes, int enough) {
    this.context = context;
    this.pool = pool;
    this.blockBytes = blockBytes;
    this.enough = enough;
  }

  /** A block that no command uses. Call without the scheduler's lock; pair with {@link #give}. */
  Block take() {
    Block block;
    boolean mayGrow;
    synchronized (this) {
      block = idle.pollFirst();
      mayGrow = count < enough;
    }
    if (block != null) {
      boolean taken = false;
      try {
        taken = isFree(block, mayGrow);
      } finally {
        if (!taken) {
          synchronized (this) {
            idle.addFirst(block);
          }
        }
      }
      if (taken) {
        block.busyUntil = null;
        return block;
      }
    }
    block = new Block(pool.makingRoom(blockBytes, () -> context.takeBlock(blockBytes)));
    synchronized (this) {
      count++;
    }
    return block;
  }

  private static boolean isFree(Block block, boolean mayGrow) {
    Completion busy = block.busyUntil;
    if (busy == null) {
      return true;
    }
    if (mayGrow) {
      return busy.isDone();
    }
    block.awaitFree();
    return true;
  }

  synchronized void give(Block block) {
    if (block.busyUntil == null) {
      idle.addFirst(block);
    } else {
      idle.addLast(block);
    }
  }

  /** Passes the blocks on to later contexts, once this one's queues have drained. */
  synchronized void release() {
    idle.forEach(block -> context.returnBlock(block.pinned));
    idle.clear();
  }
}
