package dev.kiln.bench;

import com.sun.management.ThreadMXBean;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.ops.Ops;
import dev.kiln.ops.Sort;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * A job at ten times the size against ten of the usual size. Those each have data of their own, so
 * that the caches favour neither. The large job may allocate no more than one copy of its data.
 */
final class GrowthGroup {
  private static final int USUAL = 3_000_017;
  private static final int TIMES = 10;
  private static final Sort SORT = Ops.sort(Type.INT);

  /** Timing's noise, and a sort's one further pass. */
  private static final double SLACK = 1.25;

  private GrowthGroup() {}

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      try (var context = Context.open(device)) {
        compare(
            run,
            "job on float",
            device.name(),
            length -> new StepJob<>(Type.FLOAT, length).withKiln(context));
        compare(
            run, "sort from an array", device.name(), length -> sorting(length, SORT.on(context)));
      }
    }
    if (run.includesJava()) {
      compare(run, "sort from an array", "Java", length -> sorting(length, SORT.on(Engine.JAVA)));
    }
  }

  private static Run.Task sorting(int length, Sort sort) {
    int[] keys = new SplittableRandom(length).ints(length).toArray();
    int[] sorted = new int[length];
    int least = Arrays.stream(keys).min().orElseThrow();
    return () -> {
      System.arraycopy(keys, 0, sorted, 0, length);
      sort.apply(sorted);
      Run.check(sorted[0] == least && sorted[length / 2] <= sorted[length / 2 + 1], "sort");
    };
  }

  private static void compare(Run run, String name, String engine, IntFunction<Run.Task> ofLength)
      throws Exception {
    Run.Task large = ofLength.apply(TIMES * USUAL);
    var usual = new Run.Task[TIMES];
    Arrays.setAll(usual, _ -> ofLength.apply(USUAL));
    Run.Task all =
        () -> {
          for (Run.Task task : usual) {
            task.run();
          }
        };
    double[] millis = run.race(large, all);
    long heap = allocatedBy(large);
    Run.check(heap < 5L * TIMES * USUAL, name + " took " + heap + " bytes, more than one copy");
    run.report(
        name + ", ten times the size", engine, "ten usual ones", millis[0], millis[1], 1 / SLACK);
  }

  private static long allocatedBy(Run.Task task) throws Exception {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getTotalThreadAllocatedBytes();
    task.run();
    return threads.getTotalThreadAllocatedBytes() - before;
  }
}
