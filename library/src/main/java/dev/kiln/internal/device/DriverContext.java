package dev.kiln.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.OpenClException;
import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.SignalGuard;
import dev.kiln.internal.threads.Threads;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The driver's context for some devices, with what is worth keeping in it: built programs and
 * staging memory. Creating one can take 100 ms, so it serves every context on those devices and
 * stays until the process ends or a device is lost. Where Kiln may be undeployed, which nobody
 * announces, it also goes after some time without users.
 */
public final class DriverContext {
  /** What a higher layer keeps in the context, and must let go of before the context goes. */
  public interface Contents {
    void clear();
  }

  private static final Map<List<ClDevice>, DriverContext> CURRENT = new ConcurrentHashMap<>();
  private static final int MAX_SPARE_BLOCKS = 16;

  private static final Duration IDLE = Duration.ofSeconds(20);
  private static final boolean MAY_BE_UNDEPLOYED =
      !ClassLoader.getSystemClassLoader().equals(DriverContext.class.getClassLoader());

  public final List<ClDevice> devices;
  private final Map<Long, ArrayDeque<PinnedMemory>> spareBlocks = new HashMap<>();
  private @Nullable Contents contents;
  private long handle;
  private long mappingQueue;
  private int users;
  private boolean retired;
  private long idleSince;
  private boolean watched;

  private DriverContext(List<ClDevice> devices) {
    this.devices = devices;
    for (ClDevice device : devices) {
      device.hasHadContext = true;
    }
  }

  /** Whether this is a card that has yet to get its first context, which takes it about 100 ms. */
  public static boolean isSlowToOpen(ClDevice device) {
    return !device.hasHadContext && !device.capabilities().unifiedMemory();
  }

  /** Does {@code work} while another thread creates the context that will be wanted after it. */
  public static void openDuring(ClDevice device, Runnable work) {
    device.checkNotRefused();
    var opening = Threads.startOnLargeStack("open", () -> acquire(List.of(device)));
    try {
      work.run();
    } finally {
      try {
        Threads.join(opening).release();
      } catch (OpenClException refused) {
        // Whoever opens it next tries again, and is told.
      }
    }
  }

  /** The shared context for these devices. Pair with {@link #release}. */
  public static DriverContext acquire(List<ClDevice> devices) {
    while (true) {
      var fresh = new DriverContext(devices);
      DriverContext known = CURRENT.putIfAbsent(devices, fresh);
      DriverContext context = known == null ? fresh : known;
      if (context.tryAcquire()) {
        return context;
      }
    }
  }

  /** Another binding's {@code cl_context}, held only until its last user's {@link #release}. */
  public static DriverContext wrap(ClDevice device, long handle) {
    device.call(Call.RETAIN_CONTEXT, handle);
    var context = new DriverContext(List.of(device));
    context.handle = handle;
    context.users = 1;
    context.retired = true;
    return context;
  }

  /** Makes later contexts start afresh. The old ones go when their last user closes. */
  public static void retireAllOn(ClDevice device) {
    for (DriverContext context : List.copyOf(CURRENT.values())) {
      if (context.devices.contains(device) && CURRENT.remove(context.devices, context)) {
        context.retire();
      }
    }
  }

  private synchronized boolean tryAcquire() {
    if (retired) {
      return false;
    }
    if (handle == 0) {
      handle = create();
    }
    users++;
    return true;
  }

  private long create() {
    long[] ids = new long[devices.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = devices.get(i).handle();
    }
    try (Arena arena = Arena.ofConfined()) {
      long properties =
          arena
              .allocateFrom(JAVA_LONG, Cl.CONTEXT_PLATFORM, device().platform().handle, 0)
              .address();
      return device()
          .create(
              Call.CREATE_CONTEXT,
              properties,
              ids.length,
              arena.allocateFrom(JAVA_LONG, ids).address(),
              0,
              0);
    } finally {
      SignalGuard.restore();
    }
  }

  /** Adds a user, for work that may outlive the context that began it. */
  public synchronized void retain() {
    users++;
  }

  public synchronized void release() {
    users--;
    idleSince = System.nanoTime();
    destroyIfUnused();
    if (MAY_BE_UNDEPLOYED && users == 0 && !retired && !watched) {
      Threads.named("idle").start(() -> retireAfter(IDLE));
      watched = true;
    }
  }

  /** Waits until it has had no user for this long, and frees it; or ends on finding it in use. */
  public void retireAfter(Duration idle) {
    for (long left = idle.toNanos(); ; ) {
      LockSupport.parkNanos(left);
      synchronized (this) {
        left = idleSince + idle.toNanos() - System.nanoTime();
        watched = users == 0 && left > 0;
        if (!watched) {
          if (users == 0) {
            CURRENT.remove(devices, this);
            retire();
          }
          return;
        }
      }
    }
  }

  private synchronized void retire() {
    retired = true;
    destroyIfUnused();
  }

  private void destroyIfUnused() {
    if (!retired || users > 0 || handle == 0) {
      return;
    }
    if (contents != null) {
      contents.clear();
    }
    spareBlocks.values().forEach(blocks -> blocks.forEach(PinnedMemory::release));
    spareBlocks.clear();
    if (mappingQueue != 0) {
      device().release(Call.RELEASE_COMMAND_QUEUE, mappingQueue);
    }
    device().release(Call.RELEASE_CONTEXT, handle);
    handle = 0;
  }

  /** The contents, which are {@code fresh} unless there already are some. */
  public synchronized Contents keep(Contents fresh) {
    if (contents == null) {
      contents = fresh;
    }
    return contents;
  }

  public synchronized long handle() {
    return handle;
  }

  /** The device through which calls on the whole context go. */
  public ClDevice device() {
    return devices.getFirst();
  }

  /** A queue that never has work, so that mapping pinned memory waits for nobody's kernels. */
  synchronized long mappingQueue() {
    if (mappingQueue == 0) {
      mappingQueue = device().create(Call.CREATE_COMMAND_QUEUE, handle, device().handle(), 0);
    }
    return mappingQueue;
  }

  public PinnedMemory takeBlock(long bytes) {
    synchronized (this) {
      ArrayDeque<PinnedMemory> spare = spareBlocks.get(bytes);
      if (spare != null && !spare.isEmpty()) {
        return spare.removeLast();
      }
    }
    return new PinnedMemory(this, bytes);
  }

  /** Takes back a block that no command uses any more. */
  public void returnBlock(PinnedMemory block) {
    synchronized (this) {
      ArrayDeque<PinnedMemory> spare =
          spareBlocks.computeIfAbsent(block.memory.byteSize(), _ -> new ArrayDeque<>());
      if (spare.size() < MAX_SPARE_BLOCKS) {
        spare.add(block);
        return;
      }
    }
    block.release();
  }
}
