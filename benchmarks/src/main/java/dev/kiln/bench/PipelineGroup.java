package dev.kiln.bench;

import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.pipeline.Pipeline;
import dev.kiln.pipeline.Plan;
import dev.kiln.pipeline.Port;
import dev.kiln.pipeline.Settings;
import dev.kiln.pipeline.Stage;
import dev.kiln.source.Source;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Blur, gradient and threshold on float frames, from and to Java arrays. Times are per frame. */
final class PipelineGroup {
  private static final Source EDGES = Source.resource(PipelineGroup.class, "edges.cl");
  private static final List<String> KERNELS = List.of("blur", "gradient", "threshold");
  private static final int DISTINCT = 4;

  private final Run run;
  private final int width;
  private final int height;
  private final float[][] frames;
  private final float[][] results;

  private PipelineGroup(Run run, int width, int height) {
    this.run = run;
    this.width = width;
    this.height = height;
    frames = new float[DISTINCT][width * height];
    results = new float[DISTINCT][width * height];
    var random = new SplittableRandom(width);
    for (float[] frame : frames) {
      for (int i = 0; i < frame.length; i++) {
        frame[i] = random.nextFloat();
      }
    }
  }

  static void run(Run run) throws Exception {
    List<Device> devices = run.devices();
    for (Device device : devices) {
      new PipelineGroup(run, 1920, 1080).againstJocl(device, Run.isGpu(device) ? 3 : 1);
      if (!run.quick) {
        new PipelineGroup(run, 637, 479).againstJocl(device, 1);
      }
    }
    if (devices.size() > 1) {
      new PipelineGroup(run, 1920, 1080)
          .againstSlowestStage(List.of(devices.get(0), devices.get(1), devices.get(0)));
    }
  }

  /** A running pipeline with its first and last ports. */
  private final class Edges implements AutoCloseable {
    final Port<float[]> in = Port.of(Type.FLOAT, (long) width * height);
    final Pipeline pipeline;
    Port<float[]> out = in;

    Edges(List<String> kernels, List<? extends Engine> engines) {
      Plan plan = Pipeline.accepting(in).with(Settings.DEFAULT.candidates());
      for (int i = 0; i < kernels.size(); i++) {
        String kernel = kernels.get(i);
        Port<float[]> from = out;
        Port<float[]> to = Port.of(Type.FLOAT, in.length());
        plan =
            plan.then(
                Stage.named(kernel)
                    .reads(from)
                    .writes(to)
                    .on(engines.get(i))
                    .launch((c, buffers) ->
                        c.build(EDGES)
                            .kernel(kernel)
                            .bind(buffers.get(from), buffers.get(to), width, height)
                            .over(width, height)));
        out = to;
      }
      pipeline = plan.start();
    }

    /** Submits {@code count} frames, and waits for the last. */
    void process(int count) {
      CompletableFuture<?> last = CompletableFuture.completedFuture(0);
      for (int i = 0; i < count; i++) {
        int which = i % DISTINCT;
        last =
            pipeline.process(
                item -> item.copyFrom(in, frames[which]),
                item -> {
                  item.copyTo(out, results[which]);
                  return which;
                });
      }
      last.join();
    }

    @Override
    public void close() {
      pipeline.close();
    }
  }

  private void againstJocl(Device device, double target) throws Exception {
    long bytes = 4L * width * height;
    int batch = Run.isGpu(device) ? 128 : 16;
    try (var cl = new Jocl(device);
        var edges = new Edges(KERNELS, Collections.nCopies(3, device))) {
      cl_mem in = cl.buffer(bytes);
      cl_mem out = cl.buffer(bytes);
      Runnable launches = inJocl(cl, in, out);
      var expert = new ExpertStream(cl, device, bytes, bytes, this::inJocl);
      float[][] experts = new float[DISTINCT][width * height];
      float[][] expected = new float[DISTINCT][width * height];
      int few = 4 * DISTINCT;
      double[] millis =
          run.race(
              () -> edges.process(batch),
              () -> {
                for (int i = 0; i < few; i++) {
                  edges.process(1);
                }
              },
              () -> {
                for (int i = 0; i < few; i++) {
                  cl.write(in, Pointer.to(frames[i % DISTINCT]), bytes);
                  launches.run();
                  cl.read(out, Pointer.to(expected[i % DISTINCT]), bytes);
                }
              },
              () ->
                  expert.process(
                      batch,
                      i -> MemorySegment.ofArray(frames[i % DISTINCT]),
                      (result, i) ->
                          MemorySegment.ofArray(experts[i % DISTINCT]).copyFrom(result)));
      Run.check(
          Arrays.deepEquals(results, expected) && Arrays.deepEquals(experts, expected), "edges");
      String name = "three kernels " + width + "x" + height;
      run.report(name, device.name(), "plain JOCL", millis[0] / batch, millis[2] / few, target);
      run.report(name, device.name(), PinnedJocl.PEER, millis[0] / batch, millis[3] / batch, 1);
      run.report(
          name + ", one in flight",
          device.name(),
          "plain JOCL",
          millis[1] / few,
          millis[2] / few,
          1);
    }
  }

  /** What queues the three kernels. */
  private Runnable inJocl(Jocl cl, cl_mem in, cl_mem out) {
    long bytes = 4L * width * height;
    List<cl_mem> buffers = List.of(in, cl.buffer(bytes), cl.buffer(bytes), out);
    String text = EDGES.expand().text();
    List<cl_kernel> kernels = new ArrayList<>();
    for (int i = 0; i < KERNELS.size(); i++) {
      kernels.add(
          cl.kernel(text, KERNELS.get(i), buffers.get(i), buffers.get(i + 1), width, height));
    }
    return () -> kernels.forEach(kernel -> cl.launch(kernel, width, height));
  }

  /** Each stage alone is a pipeline of its own, with the same transfers to and from its device. */
  private void againstSlowestStage(List<Device> devices) throws Exception {
    int batch = 256; // Long enough that filling and draining the pipeline do not count.
    try (var whole = new Edges(KERNELS, devices);
        var first = new Edges(KERNELS.subList(0, 1), devices.subList(0, 1));
        var second = new Edges(KERNELS.subList(1, 2), devices.subList(1, 2));
        var third = new Edges(KERNELS.subList(2, 3), devices.subList(2, 3));
        var reference = new Edges(KERNELS, Collections.nCopies(3, devices.getFirst()))) {
      double[] millis =
          run.race(
              () -> first.process(batch),
              () -> second.process(batch),
              () -> third.process(batch),
              () -> whole.process(batch));
      float[] got = results[0].clone();
      reference.process(1);
      Run.check(Arrays.equals(got, results[0]), "edges across devices");
      double slowest = Math.max(millis[0], Math.max(millis[1], millis[2]));
      run.report(
          "three kernels on GPU, CPU, GPU",
          devices.getFirst().name(),
          "slowest stage alone",
          millis[3] / batch,
          slowest / batch,
          1 / 1.1);
    }
  }
}
