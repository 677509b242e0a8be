package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Sixteen threads, each with a {@link StepJob} of its own. JOCL has a queue and a kernel for each.
 * Kiln has a context for each, or one for all. Times are per job.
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
    List<Context> own = new ArrayList<>();
    try (var shared = Context.open(device);
        var cl = new Jocl(device)) {
      List<StepJob<?>> jobs = new ArrayList<>();
      List<Run.Task> apart = new ArrayList<>();
      List<Run.Task> together = new ArrayList<>();
      List<Run.Task> theirs = new ArrayList<>();
      for (int t = 0; t < THREADS; t++) {
        jobs.add(new StepJob<>(Type.FLOAT, length));
        own.add(Context.open(device));
        apart.add(Run.repeated(repeats, jobs.getLast().withKiln(own.getLast())));
        together.add(Run.repeated(repeats, jobs.getLast().withKiln(shared)));
        theirs.add(Run.repeated(repeats, jobs.getLast().withJocl(cl.withAnotherQueue())));
      }
      double[] millis =
          run.race(
              () -> runAll(pool, apart), () -> runAll(pool, together), () -> runAll(pool, theirs));
      jobs.forEach(StepJob::check);
      Arrays.setAll(millis, i -> millis[i] / (THREADS * repeats));
      String name = jobs.getFirst() + ", " + THREADS + " threads, ";
      run.report(name + "a context each", device.name(), "JOCL", millis[0], millis[2], 1);
      run.report(name + "one context", device.name(), "JOCL", millis[1], millis[2], 1);
    } finally {
      own.forEach(Context::close);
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
