package dev.kiln.bench;

import dev.kiln.Device;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jocl.CL;
import org.jocl.cl_mem;

/**
 * A stream of frames as an expert writes it in JOCL. Each of three frames in flight has pinned
 * memory and a queue of its own, so that the host's copies, the transfers and the kernels overlap.
 */
final class ExpertStream {
  private static final int IN_FLIGHT = 3;

  /** Sets up the kernels of one slot, and returns what queues them. */
  interface Kernels {
    Runnable between(Jocl cl, cl_mem in, cl_mem out);
  }

  private record Slot(Jocl cl, PinnedJocl in, PinnedJocl out, Runnable launches) {}

  private final List<Slot> slots = new ArrayList<>();

  ExpertStream(Jocl shared, Device device, long inBytes, long outBytes, Kernels kernels) {
    boolean inPlace = device.capabilities().unifiedMemory();
    for (int i = 0; i < IN_FLIGHT; i++) {
      Jocl cl = shared.withAnotherQueue();
      var in = new PinnedJocl(cl, inBytes, inPlace);
      var out = new PinnedJocl(cl, outBytes, inPlace);
      slots.add(new Slot(cl, in, out, kernels.between(cl, in.onDevice, out.onDevice)));
    }
  }

  /** Sends {@code count} frames through, and gives each result with its number, in order. */
  void process(
      int count, IntFunction<MemorySegment> frames, ObjIntConsumer<MemorySegment> results) {
    for (int i = 0; i < count + IN_FLIGHT; i++) {
      Slot slot = slots.get(i % IN_FLIGHT);
      if (i >= IN_FLIGHT) {
        slot.cl.finish();
        results.accept(slot.out.onHost(), i - IN_FLIGHT);
      }
      if (i < count) {
        slot.in.onHost().copyFrom(frames.apply(i));
        slot.in.toDevice(true);
        slot.out.toDevice(false);
        slot.launches.run();
        slot.out.toHost(true);
        slot.in.toHost(false);
        CL.clFlush(slot.cl.queue);
      }
    }
  }
}
