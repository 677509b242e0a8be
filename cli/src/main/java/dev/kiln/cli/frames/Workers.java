package dev.kiln.cli.frames;

import dev.kiln.vision.FrameFormat;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Decodes or encodes frames in parallel, in order, and only as many at once as fit the heap. */
final class Workers<T> implements AutoCloseable {
  /** A frame in work exists as a file's bytes, as samples of up to 16 bits, and as pixels. */
  private static final int COPIES_PER_FRAME = 5;

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long MEMORY = Math.min(Runtime.getRuntime().maxMemory() / 3, 4L << 30);

  private final ExecutorService threads =
      Executors.newFixedThreadPool(CORES, Thread.ofPlatform().name("kiln-image-", 0).factory());
  private final Queue<Future<T>> pending = new ArrayDeque<>();

  /** Returns whether the oldest result should be taken before another frame is added. */
  boolean isFull(FrameFormat format) {
    return pending.size()
        >= Math.clamp(MEMORY / COPIES_PER_FRAME / format.byteSize(), 1, 2 * CORES);
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  void add(Callable<T> task) {
    pending.add(threads.submit(task));
  }

  /** Waits for the oldest task, and returns its result or throws what it threw. */
  T take() throws IOException {
    try {
      return pending.remove().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException cause -> throw cause;
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw new IllegalStateException(e);
      }
    }
  }

  /** Drops the tasks that have not begun, and waits for the others. */
  @Override
  public void close() {
    pending.forEach(task -> task.cancel(false));
    threads.close();
  }
}
