package dev.kiln.ops.device;

import dev.kiln.Buffer;
import dev.kiln.Capabilities;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.ops.tree.Formula.Step;
import dev.kiln.ops.tree.Kind;
import dev.kiln.ops.tree.Plan;
import dev.kiln.ops.tree.Plan.Algorithm;
import dev.kiln.ops.work.Backend;
import dev.kiln.ops.work.Data;
import dev.kiln.ops.work.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs plans in a context. */
public final class DeviceBackend implements Backend {
  /** A range that is a multiple of this can have work-groups of a good size. */
  private static final long ROUND_RANGE = 256;

  private final Context context;
  private final Tuning tuning;

  /** A backend for one call, which is {@linkplain #check checked} first. */
  public DeviceBackend(Context context, List<Plan> plans, Job job, @Nullable Data output) {
    check(context.device(), plans, job, output);
    this.context = context;
    this.tuning = Tuning.of(context.device());
  }

  /**
   * Says before anything starts that a device cannot do a call.
   *
   * @throws UnsupportedOperationException if it needs doubles and the device has none
   * @throws IllegalArgumentException if data that cannot go in pieces does not fit
   */
  public static void check(Device device, List<Plan> plans, Job job, @Nullable Data output) {
    Capabilities limits = device.capabilities();
    if (!limits.compilerAvailable()) {
      throw new UnsupportedOperationException(device + " has no compiler");
    }
    for (Plan plan : plans) {
      if (plan.usesDouble() && !limits.hasDoubles()) {
        throw new UnsupportedOperationException(device + " cannot compute with double");
      }
    }
    Plan main = plans.getFirst();
    List<Long> sizes = new ArrayList<>(0);
    for (Step table : main.tables()) {
      sizes.add(bytes(job.input(table)));
    }
    if (main.sorts()) {
      for (Data column : job.inputs()) {
        sizes.addAll(List.of(bytes(column), bytes(column)));
      }
    } else if (main.algorithm() == Algorithm.SCATTER) {
      Data target = Objects.requireNonNull(output);
      sizes.addAll(List.of(bytes(target), target.length() * Integer.BYTES));
    }
    long total = 0;
    for (long size : sizes) {
      total += size;
      if (size > limits.maxAllocation() || total > limits.globalMemory()) {
        throw new IllegalArgumentException(
            ("a sort, a gather's table and a scatter's output cannot go in pieces: this call needs"
                    + " buffers of %s bytes, and %s allows %d in one and %d in all; use Engine.JAVA")
                .formatted(sizes, device, limits.maxAllocation(), limits.globalMemory()));
      }
    }
  }

  private static long bytes(Data data) {
    return data.length() * data.kind().bytes();
  }

  @Override
  public long[] fold(Plan plan, Job job) {
    try (var scratch = new Scratch(context)) {
      var feed = new Feed(scratch, tuning, plan, job, null);
      long[] words = new long[0];
      int used = 0;
      for (boolean more = feed.next(); more; ) {
        int span = feed.kernels.shape.span(feed.count);
        try (Buffer<?> partials =
            context.allocateUninitialized(plan.kind().type(), feed.runs(span))) {
          feed.launch("fold", partials.length(), span, partials);
          more = feed.next();
          long[] some = Scratch.words(partials, plan.kind());
          if (plan.monoid().commutes()) {
            some = new long[] {plan.monoid().combine(some, 0, some.length)};
          }
          if (used + some.length > words.length) {
            words = Arrays.copyOf(words, 2 * used + some.length);
          }
          System.arraycopy(some, 0, words, used, some.length);
          used += some.length;
        }
      }
      return Arrays.copyOf(words, used);
    }
  }

  @Override
  public long[] histogram(Plan plan, Job job) {
    try (var scratch = new Scratch(context)) {
      var feed = new Feed(scratch, tuning, plan, job, null);
      Buffer<?> totals = scratch.zeros(Kind.UINT, 2L * plan.bins());
      while (feed.next()) {
        int span = feed.kernels.shape.span(feed.count);
        feed.launch("histogram", feed.runs(span), span, totals);
      }
      long[] counts = new long[plan.bins()];
      totals.read(Data.ofArray(Kind.LONG, counts).memory());
      return counts;
    }
  }

  @Override
  public long write(Plan plan, Job job, Data output) {
    try (var scratch = new Scratch(context)) {
      if (plan.algorithm() != Algorithm.SCATTER) {
        return new Writer(new Feed(scratch, tuning, plan, job, output), plan, output).run();
      }
      var feed = new Feed(scratch, tuning, plan, job, null);
      Buffer<?> target = scratch.whole(output);
      Buffer<?> owners = scratch.allocate(Kind.UINT, output.length());
      while (output.length() > 0 && feed.next()) {
        long items = Math.ceilDiv(feed.count, ROUND_RANGE) * ROUND_RANGE;
        feed.bind("claim", output.length(), owners).zeroing(owners).over(items).run();
        feed.bind("place", output.length(), owners, target).over(items).run();
      }
      scratch.putBack(target, output);
      return job.length();
    }
  }

  @Override
  public void sort(Plan plan, Job job) {
    try (var scratch = new Scratch(context)) {
      new Sorter(scratch, tuning, plan, job).run();
    }
  }
}
