package dev.kiln.ops;

import dev.kiln.BuildException;
import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.OpenClException;
import dev.kiln.internal.store.Store;
import dev.kiln.ops.device.DeviceBackend;
import dev.kiln.ops.device.SharedContexts;
import dev.kiln.ops.jvm.JavaBackend;
import dev.kiln.ops.tree.Formula.Step;
import dev.kiln.ops.tree.Plan;
import dev.kiln.ops.work.Backend;
import dev.kiln.ops.work.Data;
import dev.kiln.ops.work.Job;
import dev.kiln.ops.work.Memo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a call on host data that names no engine, where {@link Costs} expects it to be fastest. */
final class Router {
  /** Below this much work, in additions, Java is done before a device could answer. */
  private static final long SMALL = 1 << 22;

  private static final int SORT_WEIGHT = 32;

  private static final Memo<Plan, Map<Integer, Costs>> COSTS =
      new Memo<>(_ -> new ConcurrentHashMap<>());

  private Router() {}

  static boolean needsOpenCl(List<Plan> plans) {
    for (Plan plan : plans) {
      if (plan.hasSnippet()) {
        return true;
      }
    }
    return false;
  }

  static <R> R run(List<Plan> plans, Job job, @Nullable Data output, Function<Backend, R> work) {
    if (needsOpenCl(plans)) {
      return runOn(firstAble(plans, job, output), plans, job, output, work);
    }
    Plan plan = plans.getFirst();
    if (job.length() < SMALL / (plan.sorts() ? SORT_WEIGHT : plan.weight())) {
      return work.apply(JavaBackend.INSTANCE);
    }
    Costs costs = costsOf(plan, job.length());
    Map<String, Device> able = new LinkedHashMap<>();
    long start = System.nanoTime();
    String engine =
        costs.choose(
            job.length(),
            bytesEach(plan, output),
            () -> {
              for (Device device : able(plans, job, output, new ArrayList<>())) {
                able.putIfAbsent(
                    device.name() + " " + device.capabilities().driverVersion(), device);
              }
              return List.copyOf(able.keySet());
            });
    Device device = able.get(engine);
    if (device != null) {
      try {
        R result = runOn(device, plans, job, output, work);
        costs.record(engine, job.length(), System.nanoTime() - start);
        return result;
      } catch (OpenClException e) {
        costs.refuse(engine);
        // Nobody asked for this device, so Java takes over, unless an input may have changed.
        boolean unchanged = e instanceof BuildException && plans.size() == 1;
        if (!unchanged && overwritesInput(job, output)) {
          throw e;
        }
      }
    }
    start = System.nanoTime();
    R result = work.apply(JavaBackend.INSTANCE);
    costs.record(Costs.JAVA, job.length(), System.nanoTime() - start);
    return result;
  }

  /** Sizes within a factor of four share their costs. */
  private static Costs costsOf(Plan plan, long length) {
    return COSTS
        .get(plan)
        .computeIfAbsent(
            (Long.SIZE - Long.numberOfLeadingZeros(length)) / 2,
            size ->
                new Costs(
                    Store.of("ops-costs", 1),
                    "4^"
                        + size
                        + " on "
                        + Runtime.getRuntime().availableProcessors()
                        + " "
                        + plan));
  }

  private static int bytesEach(Plan plan, @Nullable Data output) {
    int bytes = output == null ? 0 : output.kind().bytes();
    for (Step input : plan.inputs()) {
      bytes += input.kind().bytes();
    }
    return bytes;
  }

  private static boolean overwritesInput(Job job, @Nullable Data output) {
    return output != null && job.inputs().stream().anyMatch(output::overlaps);
  }

  static <R> R runOn(
      Device device, List<Plan> plans, Job job, @Nullable Data output, Function<Backend, R> work) {
    return SharedContexts.use(
        device, context -> work.apply(new DeviceBackend(context, plans, job, output)));
  }

  private static Device firstAble(List<Plan> plans, Job job, @Nullable Data output) {
    List<String> reasons = new ArrayList<>(Devices.notes());
    List<Device> able = able(plans, job, output, reasons);
    if (able.isEmpty()) {
      throw new UnsupportedOperationException(
          "a snippet of OpenCL C needs a device, and none can run it: " + reasons);
    }
    return able.getFirst();
  }

  private static List<Device> able(
      List<Plan> plans, Job job, @Nullable Data output, List<String> reasons) {
    List<Device> able = new ArrayList<>();
    for (Device device : Devices.preferred()) {
      try {
        DeviceBackend.check(device, plans, job, output);
        able.add(device);
      } catch (UnsupportedOperationException | IllegalArgumentException e) {
        reasons.add(String.valueOf(e.getMessage()));
      }
    }
    return able;
  }
}
