package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import dev.kiln.bench.ProcessPeer.Timing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;

/** A {@link StepJob} for each element type and size. All four peers run the ones on floats. */
final class JobsGroup {
  private static final int TINY = 1_003;
  private static final int MEDIUM = 250_007;
  private static final int HUGE = 24_000_011;
  private static final int TURNS = 9;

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
      Run.Task[] here = {job.withKiln(context), job.inPinnedBuffers(context), job.withJocl(cl)};
      double[] warm = new double[here.length];
      for (int i = 0; i < here.length; i++) {
        warm[i] = run.warmUp(here[i]);
      }
      int repeats = Math.clamp((long) (run.secondsEach * 1000 / TURNS / warm[2]), 3, 2000);
      List<String> names = new ArrayList<>(List.of("Kiln", "pinned", "JOCL"));
      List<Callable<Double>> batches = new ArrayList<>();
      for (Run.Task task : here) {
        batches.add(() -> batch(task, repeats));
      }
      for (ProcessPeer peer : peers) {
        Timing first = peer.time("JOB", length, TURNS * repeats);
        if (first == null) {
          Run.note(peer.name + " cannot run on " + device);
          continue;
        }
        // Their input counts from 0 to 39, again and again.
        Run.check(first.sample() == 3 * ((length - 1) % 40) + 1, job + " by " + peer.name);
        names.add(peer.name);
        batches.add(() -> Objects.requireNonNull(peer.time("JOB", length, repeats)).millis());
      }
      double[] millis = takeTurns(batches);
      job.check();
      for (int i = 2; i < names.size(); i++) {
        run.report(job.toString(), device.name(), names.get(i), millis[0], millis[i], 1);
      }
      int aparapi = names.indexOf("Aparapi");
      if (aparapi >= 0) {
        run.report(job + ", pinned", device.name(), "Aparapi", millis[1], millis[aparapi], 1);
      }
    }
  }

  /** As {@link Run#race}, for contenders that time themselves. */
  private static double[] takeTurns(List<Callable<Double>> batches) throws Exception {
    double[][] millis = new double[batches.size()][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int i = 0; i < millis.length; i++) {
        millis[i][turn] = batches.get(i).call();
      }
    }
    return Arrays.stream(millis).mapToDouble(Run::median).toArray();
  }

  private static double batch(Run.Task task, int repeats) throws Exception {
    double[] millis = new double[repeats];
    for (int i = 0; i < repeats; i++) {
      millis[i] = Run.millis(task);
    }
    return Run.median(millis);
  }
}
