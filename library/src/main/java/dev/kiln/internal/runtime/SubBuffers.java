package dev.kiln.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.Quirk;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * The {@code cl_mem}s that kernels get for the slices of one allocation. Guarded by the scheduler.
 *
 * <p>A sub-buffer is kept for the next slice of the same range, and is released only long after its
 * last command: PoCL 7 crashes if its own thread frees one while the parent is being enqueued.
 */
final class SubBuffers {
  private static final int KEPT_IDLE = 16;
  private static final long DRIVER_NANOS = 50_000_000;

  private static final class SubBuffer {
    final long handle;
    int slices;
    Fence lastUse = Fence.DONE;

    SubBuffer(long handle) {
      this.handle = handle;
    }
  }

  private final Map<List<Long>, SubBuffer> held = new HashMap<>();
  private final Map<List<Long>, SubBuffer> idle = new LinkedHashMap<>();

  /** The handle for a range, until {@link #letGo}. */
  long hold(ClDevice device, Allocation parent, long offset, long bytes) {
    List<Long> range = List.of(offset, bytes);
    SubBuffer found = held.containsKey(range) ? held.get(range) : idle.remove(range);
    if (found == null) {
      trim(device);
      try (Arena arena = Arena.ofConfined()) {
        long region = arena.allocateFrom(JAVA_LONG, offset, bytes).address();
        found =
            new SubBuffer(
                device.create(
                    Call.CREATE_SUB_BUFFER,
                    parent.handle,
                    parent.access,
                    Cl.BUFFER_CREATE_TYPE_REGION,
                    region));
      }
    }
    held.put(range, found);
    found.slices++;
    return found.handle;
  }

  void letGo(long offset, long bytes, Fence lastUse) {
    List<Long> range = List.of(offset, bytes);
    SubBuffer found = held.get(range);
    if (found != null && --found.slices == 0) {
      held.remove(range);
      found.lastUse = lastUse;
      idle.put(range, found);
    }
  }

  /** For when the whole buffer is closed, which ends all its slices. */
  void letAllGo(Fence lastUse) {
    for (SubBuffer one : held.values()) {
      one.slices = 0;
      one.lastUse = lastUse;
    }
    idle.putAll(held);
    held.clear();
  }

  boolean isEmpty() {
    return held.isEmpty() && idle.isEmpty();
  }

  /**
   * Gives the driver's threads a moment to drop those that were let go, once all commands on the
   * parent are done. One that another binding holds never comes down to one reference.
   */
  void awaitDriver(ClDevice device) {
    long start = System.nanoTime();
    for (SubBuffer one : idle.values()) {
      while (isHeldByDriver(device, one) && System.nanoTime() - start < DRIVER_NANOS) {
        LockSupport.parkNanos(50_000);
      }
    }
  }

  private static boolean isHeldByDriver(ClDevice device, SubBuffer one) {
    return device.has(Quirk.HOLDS_SUB_BUFFERS) && device.references(one.handle).orElse(1) > 1;
  }

  private void trim(ClDevice device) {
    for (Iterator<SubBuffer> oldest = idle.values().iterator();
        idle.size() > KEPT_IDLE && oldest.hasNext(); ) {
      SubBuffer one = oldest.next();
      if (!one.lastUse.isDone()) {
        return;
      }
      if (!isHeldByDriver(device, one)) {
        oldest.remove();
        device.release(Call.RELEASE_MEM_OBJECT, one.handle);
      }
    }
  }

  /** For when the parent is released too. */
  void release(ClDevice device) {
    letAllGo(Fence.DONE);
    for (SubBuffer one : idle.values()) {
      device.release(Call.RELEASE_MEM_OBJECT, one.handle);
    }
    idle.clear();
  }
}
