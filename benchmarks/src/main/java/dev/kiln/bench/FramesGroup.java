package dev.kiln.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.pipeline.Settings;
import dev.kiln.source.Source;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import tools.jackson.databind.JsonNode;

/** The camera pipeline through the library and the command. Times are per frame. */
final class FramesGroup {
  /** More than a processor's cache holds, at 1080p. */
  private static final int DISTINCT = 8;

  private final Run run;
  private final Device device;
  private final FrameFormat format;
  private final String name;
  private final byte[][] frames;
  private final long[] expected = new long[DISTINCT];
  private final PlainCamera plain;
  private final ExpertStream expert;
  private final int batch;

  private FramesGroup(Run run, Device device, Jocl cl, FrameFormat format) {
    this.run = run;
    this.device = device;
    this.format = format;
    this.name = "frames " + format.width() + "x" + format.height();
    this.frames = new byte[DISTINCT][(int) format.byteSize()];
    this.plain = new PlainCamera(cl, format);
    this.expert = new ExpertStream(cl, device, format.byteSize(), Integer.BYTES, this::fused);
    this.batch =
        DISTINCT
            * Math.clamp((Run.isGpu(device) ? 400_000_000 : 60_000_000) / format.byteSize(), 2, 64);
    var random = new SplittableRandom(format.width());
    for (int i = 0; i < DISTINCT; i++) {
      random.nextBytes(frames[i]);
      expected[i] = plain.count(frames[i]);
    }
  }

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      boolean gpu = Run.isGpu(device);
      for (int[] size : new int[][] {{1920, 1080}, {3840, 2160}, {1277, 719}, {320, 240}}) {
        boolean headline = size[0] == 1920 || (gpu && size[0] == 3840);
        if (run.quick && !headline) {
          continue;
        }
        try (var cl = new Jocl(device)) {
          var group =
              new FramesGroup(run, device, cl, new FrameFormat(size[0], size[1], PixelFormat.RGBA));
          if (gpu && headline) {
            group.fromPinnedSlots(cl);
          }
          double plainMillis = group.fromArrays(headline ? (gpu ? 3.5 : 4) : 1);
          if (size[0] == 1920) {
            group.fromFile(plainMillis, gpu ? 1 : 4);
          }
        }
      }
    }
  }

  /** What queues Kiln's own kernel, with the work-groups that Kiln gives it. */
  private Runnable fused(Jocl cl, cl_mem frame, cl_mem total) {
    Source source =
        Source.resource(RedCounter.class, "camera.cl").define("CHANNELS", 4).define("RED", 0);
    cl_kernel kernel =
        cl.kernel(
            source.expand().text(),
            "halve_and_count",
            frame,
            format.width(),
            RedCounter.DEFAULT_THRESHOLD,
            total);
    long[] local = {Run.isGpu(device) ? 128 : 1};
    long[] global = {local[0] * format.halved().height()};
    Pointer zero = Pointer.to(new int[1]);
    return () -> {
      CL.clEnqueueFillBuffer(cl.queue, total, zero, Integer.BYTES, 0, Integer.BYTES, 0, null, null);
      CL.clEnqueueNDRangeKernel(cl.queue, kernel, 1, null, global, local, 0, null, null);
    };
  }

  private RedCounter start(Engine engine, Semaphore done, int distinct) {
    return RedCounter.builder(format)
        .on(engine)
        .with(Settings.DEFAULT.candidates())
        .start(result -> {
          Run.check(result.count() == expected[(int) (result.frame() % distinct)], name);
          done.release();
        });
  }

  private void fromPinnedSlots(Jocl cl) throws Exception {
    var pinned = new PinnedJocl(cl, format.byteSize(), false);
    Set<Long> filled = new HashSet<>();
    var done = new Semaphore(0);
    try (RedCounter counter = start(device, done, 1)) {
      double[] millis =
          run.race(
              () -> {
                for (int i = 0; i < batch; i++) {
                  counter.submit(slot ->
                      !filled.add(slot.address())
                          || slot.copyFrom(MemorySegment.ofArray(frames[0])).byteSize() > 0);
                }
                done.acquire(batch);
              },
              () -> {
                for (int i = 0; i < batch; i++) {
                  pinned.toDevice(true);
                }
                pinned.await();
              });
      run.report(
          name + " in pinned slots",
          device.name(),
          "bare pinned uploads",
          millis[0] / batch,
          millis[1] / batch,
          0.94);
    }
  }

  private double fromArrays(double target) throws Exception {
    var done = new Semaphore(0);
    try (RedCounter onDevice = start(device, done, DISTINCT);
        RedCounter inJava = start(Engine.JAVA, done, DISTINCT)) {
      double[] millis =
          run.race(
              () -> submitBatch(onDevice, done),
              () -> submitBatch(inJava, done),
              () -> {
                for (int i = 0; i < 2 * DISTINCT; i++) {
                  Run.check(
                      plain.count(frames[i % DISTINCT]) == expected[i % DISTINCT], "plain " + name);
                }
              },
              () ->
                  expert.process(
                      batch,
                      i -> MemorySegment.ofArray(frames[i % DISTINCT]),
                      (count, i) ->
                          Run.check(
                              count.get(JAVA_INT, 0) == expected[i % DISTINCT], "expert " + name)));
      double plainMillis = millis[2] / (2 * DISTINCT);
      run.report(
          name + " from byte[]",
          device.name(),
          "plain JOCL",
          millis[0] / batch,
          plainMillis,
          target);
      run.report(
          name + " from byte[]",
          device.name(),
          PinnedJocl.PEER,
          millis[0] / batch,
          millis[3] / batch,
          1);
      if (!Run.isGpu(device)) {
        run.report(
            name + " from byte[]",
            Engine.JAVA.name(),
            "plain JOCL",
            millis[1] / batch,
            plainMillis,
            1);
      }
      return plainMillis;
    }
  }

  private void submitBatch(RedCounter counter, Semaphore done) throws InterruptedException {
    for (int i = 0; i < batch; i++) {
      counter.submit(frames[i % DISTINCT]);
    }
    done.acquire(batch);
  }

  /** The peer's frames are already in memory, and its start-up is not counted. */
  private void fromFile(double plainMillis, double target) throws Exception {
    int perFile = 4 * DISTINCT;
    int copies = run.quick ? 100 : 300;
    Path file = Files.createTempFile("kiln-bench", ".rgba");
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        for (int i = 0; i < perFile; i++) {
          out.write(frames[i % DISTINCT]);
        }
      }
      runCommand(file, 1); // Fills the caches.
      long start = System.nanoTime();
      List<String> lines = runCommand(file, copies);
      double wholeMillis = (System.nanoTime() - start) / 1e6;
      int count = perFile * copies;
      for (int i = 0; i < count; i++) {
        Run.check(
            Run.JSON.readTree(lines.get(i)).path("count").asLong() == expected[i % DISTINCT],
            "kiln frames");
      }
      JsonNode summary = Run.JSON.readTree(lines.get(count));
      run.report(
          name + " from a raw file",
          device.name(),
          "plain JOCL",
          1000 * summary.path("seconds").asDouble() / count,
          plainMillis,
          target);
      run.report(
          count + " frames from a raw file, whole process",
          device.name(),
          "plain JOCL",
          wholeMillis / count,
          plainMillis,
          target);
    } finally {
      Files.delete(file);
    }
  }

  private List<String> runCommand(Path file, int copies) throws Exception {
    return runCommand(device, format, Collections.nCopies(copies, file.toString()));
  }

  /** The JSON lines of {@code kiln frames} on raw files. */
  static List<String> runCommand(Device device, FrameFormat format, List<String> files)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Run.command(),
                "frames",
                "--json",
                "--size",
                format.width() + "x" + format.height(),
                "--device",
                Integer.toString(Devices.all().indexOf(device))));
    command.addAll(files);
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (var out = process.inputReader()) {
      List<String> lines = out.readAllLines();
      Run.check(process.waitFor() == 0, "kiln frames failed");
      return lines;
    }
  }
}
