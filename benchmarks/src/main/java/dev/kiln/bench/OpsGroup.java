package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.bench.ProcessPeer.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Array operations on data that is already where the engine wants it, timed by the clock until the
 * result is complete. Contenders take turns at batches of calls; each batch gives its median.
 */
final class OpsGroup {
  private static final String KILN = "Kiln";
  private static final String CUB = "CUB";
  private static final String COPY = "memory limit";
  private static final int GPU_HEADLINE = 1 << 28;
  private static final int CPU_HEADLINE = 1 << 24;
  private static final int WARM_UP = 20_000;
  private static final long WARM_UP_NANOS = 200_000_000;

  /** Being within a tenth of the memory limit meets a target too. */
  private static final double NEAR_LIMIT = 1.1;

  private interface Contender {
    @Nullable Timing time(int repeats) throws IOException;
  }

  private final Run run;
  private final String engine;
  private final boolean gpu;
  private final List<ProcessPeer> peers;
  private final Set<OpsCase> cases;

  private OpsGroup(Run run, String engine, boolean gpu, List<ProcessPeer> peers) {
    this.run = run;
    this.engine = engine;
    this.gpu = gpu;
    this.peers = peers;
    cases = OpsCase.all(peers.stream().anyMatch(peer -> peer.name.equals(CUB)));
  }

  static void run(Run run) throws IOException {
    for (Device device : run.devices()) {
      boolean gpu = Run.isGpu(device);
      List<ProcessPeer> peers = new ArrayList<>();
      if (ProcessPeer.hasCuda(device)) {
        peers.addAll(ProcessPeer.start(List.of(CUB), device));
      }
      if (!run.quick) {
        peers.addAll(ProcessPeer.start(List.of("Boost.Compute", "PyOpenCL"), device));
      } else if (peers.isEmpty()) {
        Run.note("PyOpenCL is left out of a quick run, since its builds are slow");
        peers.addAll(ProcessPeer.start(List.of("Boost.Compute"), device));
      }
      var group = new OpsGroup(run, device.name(), gpu, peers);
      try {
        try (var context = Context.open(device)) {
          group.warmUp(OpsData.generate(WARM_UP).copyTo(context));
        }
        for (int length : group.lengths()) {
          try (var context = Context.open(device)) {
            OpsData host = OpsData.generate(length);
            group.compare(host.copyTo(context), host);
          }
        }
      } finally {
        group.peers.forEach(ProcessPeer::close);
      }
    }
    if (run.includesJava()) {
      var group = new OpsGroup(run, "Java", false, List.of());
      group.warmUp(OpsData.generate(WARM_UP));
      group.warmUp(OpsData.generate(10 * WARM_UP)); // This takes the parallel paths.
      for (int length : group.lengths()) {
        OpsData host = OpsData.generate(length);
        group.compare(host, host);
      }
    }
  }

  /** Many short calls let the JIT compile the path of a call, which a few long ones would not. */
  private void warmUp(OpsData data) {
    for (OpsCase work : cases) {
      time(work, data, work::withKiln, 1);
      for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
        time(work, data, work::withKiln, 20);
        if (data.context() == null) {
          time(work, data, work::withJdk, 20);
        }
      }
    }
  }

  private List<Integer> lengths() {
    if (run.quick) {
      return List.of(gpu ? GPU_HEADLINE : 2_000_003);
    }
    return List.of(1000, 100_000, 1_234_567, 10_000_000, gpu ? GPU_HEADLINE : CPU_HEADLINE);
  }

  private void compare(OpsData data, OpsData host) throws IOException {
    int n = data.length();
    boolean headline = n == (gpu ? GPU_HEADLINE : CPU_HEADLINE);
    for (OpsCase work : cases) {
      verify(work, data, host);
      Map<String, Contender> contenders = new LinkedHashMap<>();
      contenders.put(KILN, repeats -> time(work, data, work::withKiln, repeats));
      if (data.context() == null) {
        contenders.put("JDK parallel", repeats -> time(work, data, work::withJdk, repeats));
      }
      for (ProcessPeer peer : peers) {
        contenders.put(peer.name, repeats -> peer.time(work.name(), n, repeats));
      }
      if (headline) {
        // PoCL copies a buffer on one core, which is far from the limit.
        contenders.put(COPY, repeats -> timeCopy(work, gpu ? data : host, repeats));
      }
      Map<String, Double> millis = race(contenders, work);
      double kiln = millis.getOrDefault(KILN, Double.NaN);
      double limit = NEAR_LIMIT * millis.getOrDefault(COPY, 0.0);
      millis.remove(KILN);
      millis.forEach((peer, time) -> {
        double target = peer.equals(CUB) ? 0.95 : !headline || gpu ? 1 : Math.min(2, time / limit);
        run.report(work.title + ", " + n, engine, peer, kiln, time, peer.equals(COPY) ? 0 : target);
      });
    }
  }

  /** Compares all of an output with the JDK's, or on a device with the Java engine's. */
  private static void verify(OpsCase work, OpsData data, OpsData host) {
    Timing ours = time(work, data, work::withKiln, 1);
    int[] output = work.fillsOut() || work == OpsCase.FILTER ? data.output().clone() : new int[0];
    Timing theirs = time(work, host, data.context() == null ? work::withJdk : work::withKiln, 1);
    int count = work == OpsCase.FILTER ? (int) ours.sample() : output.length;
    Run.check(
        Math.abs(ours.sample() - theirs.sample()) <= (work.rounds() ? 1e-5 * ours.sample() : 0)
            && Arrays.equals(output, 0, count, host.output(), 0, count),
        work.title);
  }

  /** The median of each contender's batches. The first turns only warm up, and size the batches. */
  private Map<String, Double> race(Map<String, Contender> contenders, OpsCase work)
      throws IOException {
    int rounds = run.quick ? 3 : 5;
    double batchMillis = gpu ? 8 : run.quick ? 25 : 40;
    Map<String, List<Timing>> batches = new LinkedHashMap<>();
    for (int round = gpu ? -2 : -4; round < rounds; round++) {
      for (Map.Entry<String, Contender> contender : contenders.entrySet()) {
        List<Timing> earlier = batches.getOrDefault(contender.getKey(), List.of());
        double last = earlier.isEmpty() ? batchMillis : earlier.getLast().millis();
        if (earlier.size() >= 3 && last > 8 * batchMillis) {
          continue; // A slow contender's time is plain after a few calls.
        }
        Timing timing =
            contender.getValue().time(Math.clamp((long) (batchMillis / last), 1, 20_000));
        if (timing != null) {
          batches.computeIfAbsent(contender.getKey(), _ -> new ArrayList<>()).add(timing);
        }
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    double expected = batches.values().iterator().next().getLast().sample();
    batches.forEach((name, all) -> {
      // Boost.Compute adds floats in long chains, and so is off by a few percent.
      double error = Math.abs(all.getLast().sample() - expected);
      boolean agrees = error == 0 || (work.rounds() && error < 0.1 * expected);
      Run.check(agrees || name.equals(COPY), work.title + " by " + name);
      List<Timing> kept = all.subList(Math.max(1, all.size() - rounds), all.size());
      medians.put(name, Run.median(kept.stream().mapToDouble(Timing::millis).toArray()));
    });
    return medians;
  }

  private static Timing time(
      OpsCase work, OpsData data, ToDoubleFunction<OpsData> call, int repeats) {
    double[] millis = new double[repeats];
    double result = 0;
    for (int i = 0; i < repeats; i++) {
      work.prepare(data);
      long start = System.nanoTime();
      result = call.applyAsDouble(data);
      data.finish();
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    return new Timing(Run.median(millis), work.sample(data, result));
  }

  /** The time of the case's least traffic, at the speed of a copy. */
  private static Timing timeCopy(OpsCase work, OpsData data, int repeats) {
    double[] millis = new double[repeats];
    for (int i = 0; i < repeats; i++) {
      long start = System.nanoTime();
      data.copy(data.keys(), data.out());
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    return new Timing(Run.median(millis) * work.bytes / (2 * Integer.BYTES), 0);
  }
}
