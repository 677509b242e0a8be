package dev.kiln.internal.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Starts and joins Kiln's threads. All are daemons, so none keeps a program alive. */
public final class Threads {
  /** Driver compilers recurse on expressions, and overflowing there ends the process. */
  private static final long LARGE_STACK = 512L << 20;

  private Threads() {}

  /** A builder of threads named for their job. */
  public static Thread.Builder.OfPlatform named(String job) {
    return Thread.ofPlatform().name("kiln-" + job).daemon().inheritInheritableThreadLocals(false);
  }

  /** Starts {@code work} on a new thread with a large stack. */
  public static <T> CompletableFuture<T> startOnLargeStack(String job, Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work, task -> named(job).stackSize(LARGE_STACK).start(task));
  }

  /** Runs {@code work} on a new thread with a large stack, and waits for it. */
  public static <T> T callOnLargeStack(String job, Supplier<T> work) {
    return join(startOnLargeStack(job, work));
  }

  /** Waits through interrupts, and throws an unchecked failure as it is. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw rethrow(e.getCause() == null ? e : e.getCause());
    }
  }

  /** Throws a failure from another thread, wrapping only a checked one. */
  public static RuntimeException rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw failure instanceof RuntimeException e ? e : new CompletionException(failure);
  }
}
