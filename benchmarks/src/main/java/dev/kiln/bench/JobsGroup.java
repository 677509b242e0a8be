package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import dev.kiln.bench.ProcessPeer.Timing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.cl_mem;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.MemoryStack;

/** A {@link StepJob} for each element type and size. All five peers run the ones on floats. */
final class JobsGroup {
  private static final int TINY = 1_003;
  private static final int MEDIUM = 250_007;
  private static final int HUGE = 24_000_011;

  private JobsGroup() {}

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      List<ProcessPeer> peers =
          ProcessPeer.start(List.of("Aparapi", "Boost.Compute", "PyOpenCL"), device);
      try {
        for (int length : List.of(TINY, MEDIUM, HUGE)) {
          onFloats(run, device, length, peers);
        }
      } finally {
        peers.forEach(ProcessPeer::close);
      }
      List<Type<?>> types =
          new ArrayList<>(
              List.of(Type.CHAR, Type.SHORT, Type.INT, Type.LONG, Type.HALF, Type.FLOAT4));
      if (device.capabilities().hasDoubles()) {
        types.add(Type.DOUBLE);
      }
      for (Type<?> type : types) {
        var job = new StepJob<>(type, MEDIUM);
        try (var context = Context.open(device);
            var cl = new Jocl(device)) {
          run.againstJocl(job.toString(), device, job.withKiln(context), job.withJocl(cl));
          job.check();
        }
      }
    }
  }

  private static void onFloats(Run run, Device device, int length, List<ProcessPeer> peers)
      throws Exception {
    var job = new StepJob<>(Type.FLOAT, length);
    try (var context = Context.open(device);
        var cl = new Jocl(device)) {
      double[] millis =
          run.raceInBatches(
              job.withKiln(context),
              job.withJocl(cl),
              withLwjgl(job, cl),
              job.inPinnedBuffers(context));
      job.check();
      run.report(job.toString(), device.name(), "JOCL", millis[0], millis[1], 1);
      run.report(job.toString(), device.name(), "LWJGL", millis[0], millis[2], 1);
      int repeats = Math.clamp((long) (run.secondsEach * 500 / millis[1]), 3, 20_000);
      Map<String, Double> others = new LinkedHashMap<>();
      for (ProcessPeer peer : peers) {
        peer.time("JOB", length, repeats);
        Timing timing = peer.time("JOB", length, repeats);
        if (timing == null) {
          Run.note(peer.name + " cannot run on " + device);
          continue;
        }
        // Their input counts from 0 to 39, again and again.
        Run.check(timing.sample() == 3 * ((length - 1) % 40) + 1, job + " by " + peer.name);
        run.report(job.toString(), device.name(), peer.name, millis[0], timing.millis(), 1);
        others.put(peer.name, timing.millis());
      }
      Double aparapi = others.get("Aparapi");
      if (aparapi != null) {
        run.report(job + ", pinned", device.name(), "Aparapi", millis[3], aparapi, 1);
      }
    }
  }

  private static Run.Task withLwjgl(StepJob<float[]> job, Jocl cl) {
    int length = job.input.length;
    cl_mem in = cl.buffer(4L * length);
    cl_mem out = cl.buffer(4L * length);
    long kernel =
        cl.kernel(StepJob.KERNELS.expand().text(), job.kernel(), in, out, length)
            .getNativePointer();
    long queue = cl.queue.getNativePointer();
    return () -> {
      try (MemoryStack stack = MemoryStack.stackPush()) {
        var global = stack.pointers(Jocl.rounded(length));
        int status =
            CL10.clEnqueueWriteBuffer(queue, in.getNativePointer(), true, 0, job.input, null, null);
        status |= CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, global, null, null, null);
        status |=
            CL10.clEnqueueReadBuffer(
                queue, out.getNativePointer(), true, 0, job.peerOutput, null, null);
        Run.check(status == 0, "LWJGL");
      }
    };
  }
}
