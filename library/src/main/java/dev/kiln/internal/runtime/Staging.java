package dev.kiln.internal.runtime;

import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.device.PinnedMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pinned blocks of one size, through which a context's transfers pass. Thread-safe. */
public final class Staging {
  /** A block, with the command that may still be using it. */
  public static final class Block {
    public final MemorySegment memory;
    public @Nullable Fence busyUntil;
    private long thread;
    private final PinnedMemory pinned;

    Block(PinnedMemory pinned) {
      this.pinned = pinned;
      this.memory = pinned.memory;
    }

    public void awaitFree() {
      if (busyUntil != null) {
        busyUntil.await();
        busyUntil = null;
      }
    }
  }

  /** Blocks that this many transfers in a row had no use for are passed on. */
  public static final int WINDOW = 1024;

  private static final int CROWD = 4;

  public final long blockBytes;
  private final DriverContext context;
  private final BufferPool pool;
  private final int enough;
  private final ArrayDeque<Block> idle = new ArrayDeque<>();
  private int count;
  private int given;

  /** The most blocks that threads have held at once in this window. */
  private int busiest;

  /**
   * Past {@code enough} blocks, a thread waits for an earlier transfer of its own instead of adding
   * one.
   */
  Staging(DriverContext context, BufferPool pool, long blockBytes, int enough) {
    this.context = context;
    this.pool = pool;
    this.blockBytes = blockBytes;
    this.enough = enough;
  }

  /** A block that no command uses. Call without the scheduler's lock; pair with {@link #give}. */
  public Block take() {
    Block block = takeIdle();
    if (block == null) {
      block = new Block(pool.makingRoom(blockBytes, () -> context.takeBlock(blockBytes)));
      synchronized (this) {
        count++;
      }
    }
    block.busyUntil = null;
    block.thread = Thread.currentThread().threadId();
    return block;
  }

  /**
   * Another thread's block may be stuck behind a slow kernel, so it is waited for only if there are
   * very many.
   */
  private @Nullable Block takeIdle() {
    List<Block> busy = new ArrayList<>(0);
    try {
      while (true) {
        Block block;
        boolean mayGrow;
        synchronized (this) {
          block = idle.pollFirst();
          mayGrow = count < enough;
        }
        if (block == null || block.busyUntil == null) {
          return block;
        }
        Fence use = block.busyUntil;
        busy.add(block);
        boolean own = block.thread == Thread.currentThread().threadId();
        if (!mayGrow && (own || busy.size() > CROWD * enough)) {
          use.await();
        }
        if (use.isDone()) {
          return busy.removeLast();
        }
        if (own) {
          return null;
        }
      }
    } finally {
      if (!busy.isEmpty()) {
        synchronized (this) {
          busy.reversed().forEach(idle::addFirst);
        }
      }
    }
  }

  public void give(Block block) {
    List<Block> surplus;
    synchronized (this) {
      busiest = Math.max(busiest, count - idle.size());
      if (block.busyUntil == null) {
        idle.addFirst(block);
      } else {
        idle.addLast(block);
      }
      if (++given < WINDOW) {
        return;
      }
      surplus = endWindow();
    }
    surplus.forEach(spare -> context.returnBlock(spare.pinned));
  }

  /** A burst of threads must not leave its blocks pinned for the rest of the context's life. */
  private List<Block> endWindow() {
    List<Block> surplus = new ArrayList<>();
    for (Iterator<Block> it = idle.iterator(); count > enough + busiest && it.hasNext(); ) {
      Block block = it.next();
      if (block.busyUntil == null || block.busyUntil.isKnownDone()) {
        it.remove();
        count--;
        surplus.add(block);
      }
    }
    given = 0;
    busiest = 0;
    return surplus;
  }

  /** Passes the blocks on to later contexts, once this one's queues have drained. */
  synchronized void release() {
    for (Block block : idle) {
      context.returnBlock(block.pinned);
    }
    idle.clear();
  }
}
