package dev.kiln.ops.device;

import dev.kiln.Buffer;
import dev.kiln.ops.tree.Kind;
import dev.kiln.ops.tree.Plan;
import dev.kiln.ops.work.Data;
import dev.kiln.ops.work.Job;
import org.jspecify.annotations.Nullable;

/** Runs a radix sort, whose passes go back and forth between the data and a spare copy. */
final class Sorter {
  private final Scratch scratch;
  private final Kernels kernels;
  private final Shape shape;
  private final Job job;
  private final int passes;
  private final int fewRuns;

  /** The keys and their spare copy, then those of any values: the order that kernels take. */
  private final @Nullable Buffer<?>[] columns = new Buffer<?>[4];

  Sorter(Scratch scratch, Tuning tuning, Plan plan, Job job) {
    this.scratch = scratch;
    this.job = job;
    kernels = tuning.sortKernels(plan, job.length());
    shape = kernels.shape;
    fewRuns = tuning.get("sort.few.runs");
    passes = plan.kind().bits() / shape.digit;
  }

  void run() {
    int width = job.inputs().size();
    Buffer<?>[] wholes = new Buffer<?>[width];
    Buffer<?>[] spares = new Buffer<?>[width];
    for (int i = 0; i < width; i++) {
      Data data = job.inputs().get(i);
      wholes[i] = scratch.whole(data);
      spares[i] = scratch.allocate(data.kind().unsigned(), job.length());
      columns[2 * i] = scratch.bits(wholes[i], data.kind());
      columns[2 * i + 1] = spares[i];
    }
    if (shape.alone) {
      launch("sort_alone", 1, columns[0], columns[1], columns[2], columns[3], job.length());
    } else {
      inRuns(shape.span(job.length()));
    }
    for (int i = 0; i < width; i++) {
      if (passes % 2 == 1) {
        Scratch.copy(spares[i], wholes[i]);
      }
      scratch.putBack(wholes[i], job.inputs().get(i));
    }
  }

  private void inRuns(int span) {
    long n = job.length();
    long runs = Math.ceilDiv(n, span);
    int radix = 1 << shape.digit;
    Buffer<?> counts = scratch.allocate(kernels.offset, radix * (runs + 1));
    long tiles = Math.ceilDiv(n, shape.tile());
    Buffer<?> inRun = shape.serial ? null : scratch.allocate(Kind.UINT, radix * tiles);
    for (int pass = 0; pass < passes; pass++) {
      int from = pass % 2;
      int to = 1 - from;
      int shift = pass * shape.digit;
      launch("count", runs, columns[from], n, span, shift, counts, inRun);
      if (!shape.serial && runs > fewRuns) {
        launch("offsets", radix, runs, counts);
      }
      launch(
          "move",
          shape.serial ? runs : tiles,
          columns[from],
          columns[to],
          columns[2 + from],
          columns[2 + to],
          n,
          span,
          shift,
          counts,
          inRun,
          runs);
    }
  }

  private void launch(String kernel, long groups, @Nullable Object... arguments) {
    kernels
        .get(scratch.context, kernel)
        .bind(arguments)
        .over(groups * shape.group)
        .local(shape.group)
        .run();
  }
}
