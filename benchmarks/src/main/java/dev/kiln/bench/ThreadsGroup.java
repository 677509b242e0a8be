package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Sixteen threads, each with a {@link StepJob} of its own. They share one Kiln context, or one JOCL
 * context with a queue and a kernel for each. Times are per job.
 */
final class ThreadsGroup {
  private static final int THREADS = 16;

  private ThreadsGroup() {}

  static void run(Run run) throws Exception {
    try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
      for (Device device : run.devices()) {
        compare(run, device, pool, 1_003, 100);
        compare(run, device, pool, 250_007, 8);
      }
    }
  }

  private static void compare(Run run, Device device, ExecutorService pool, int length, int repeats)
      throws Exception {
    try (var context = Context.open(device);
        var cl = new Jocl(device)) {
      List<StepJob<?>> jobs = new ArrayList<>();
      List<Run.Task> ours = new ArrayList<>();
      List<Run.Task> theirs = new ArrayList<>();
      for (int t = 0; t < THREADS; t++) {
        jobs.add(new StepJob<>(Type.FLOAT, length));
        ours.add(Run.repeated(repeats, jobs.getLast().withKiln(context)));
        theirs.add(Run.repeated(repeats, jobs.getLast().withJocl(cl.withAnotherQueue())));
      }
      double[] millis = run.race(() -> runAll(pool, ours), () -> runAll(pool, theirs));
      jobs.forEach(StepJob::check);
      String name = jobs.getFirst() + ", " + THREADS + " threads";
      int count = THREADS * repeats;
      run.report(name, device.name(), "JOCL", millis[0] / count, millis[1] / count, 1);
    }
  }

  private static void runAll(ExecutorService pool, List<Run.Task> tasks) throws Exception {
    List<Future<Double>> running = new ArrayList<>();
    tasks.forEach(task -> running.add(pool.submit(() -> Run.millis(task))));
    for (Future<Double> one : running) {
      one.get();
    }
  }
}
