package dev.kiln.ops.device;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.DeviceLostException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * The contexts that calls on host data share, one for each device.
 *
 * <p>Nobody is there to close them, and they gather programs and pooled memory. So each takes calls
 * only for a term, and is closed a term later: by then a busy process has opened its successor,
 * which keeps the driver's context and its built programs alive.
 */
public final class SharedContexts {
  private static final long TERM_SECONDS = 30;

  /** Guarded by itself, as are the counts of users. */
  private static final Map<Device, Shared> CURRENT = new HashMap<>();

  private static final class Shared {
    final Context context;

    /** The calls in progress, and one for the timer. */
    int users = 1;

    Shared(Context context) {
      this.context = context;
    }
  }

  private SharedContexts() {}

  /** Does some work in the device's shared context. */
  public static <R> R use(Device device, Function<Context, R> work) {
    Shared shared = enter(device);
    try {
      return work.apply(shared.context);
    } catch (DeviceLostException e) {
      retire(shared);
      throw e;
    } finally {
      leave(shared);
    }
  }

  private static Shared enter(Device device) {
    synchronized (CURRENT) {
      Shared shared = CURRENT.get(device);
      if (shared == null) {
        Shared opened = new Shared(Context.open(device));
        CURRENT.put(device, opened);
        after(TERM_SECONDS, () -> retire(opened));
        after(2 * TERM_SECONDS, () -> leave(opened));
        shared = opened;
      }
      shared.users++;
      return shared;
    }
  }

  private static void after(long seconds, Runnable action) {
    CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS).execute(action);
  }

  private static void retire(Shared shared) {
    synchronized (CURRENT) {
      CURRENT.remove(shared.context.device(), shared);
    }
  }

  private static void leave(Shared shared) {
    synchronized (CURRENT) {
      if (--shared.users > 0) {
        return;
      }
    }
    shared.context.close();
  }
}
