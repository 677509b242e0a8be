package dev.kiln.ops.device;

import dev.kiln.Capabilities.FloatFeature;
import dev.kiln.Context;
import dev.kiln.DeviceType;
import dev.kiln.Kernel;
import dev.kiln.Program;
import dev.kiln.ops.tree.Kind;
import dev.kiln.ops.tree.Plan;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.BuildOptions.Flag;
import dev.kiln.source.Source;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A plan's kernels for one device, in whichever context they are wanted. Thread-safe. */
final class Kernels {
  /** Saves looking the program up again. It is weak, since nothing tells us of a closed context. */
  private record Recent(WeakReference<Context> context, WeakReference<Program> program) {}

  /** What one of NVIDIA's work-groups may have in all. */
  private static final int REGISTERS = 1 << 16;

  final Shape shape;

  /** What a sort counts in. */
  final Kind offset;

  private final Source source;
  private volatile @Nullable Recent recent;

  Kernels(Plan plan, Tuning tuning, Shape.Size size) {
    shape = new Shape(plan, tuning, size);
    offset = size == Shape.Size.HUGE ? Kind.ULONG : Kind.UINT;
    BuildOptions options = BuildOptions.of(Flag.NO_WARNINGS);
    if (tuning.device.floatConfig().contains(FloatFeature.EXACT_DIVIDE_AND_SQRT)) {
      options = options.with(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT);
    }
    if (tuning.device.type() == DeviceType.SIMULATOR) {
      // Oclgrind cannot run some of what its optimiser writes, and then ends the process.
      options = options.with(Flag.NO_OPTIMIZATION);
    }
    if (shape.ptx) {
      int registers =
          Math.min(tuning.get(shape.name + ".registers"), REGISTERS / shape.group / 8 * 8);
      options = options.raw("-cl-nv-maxrregcount=" + registers);
    }
    source =
        Source.of("ops " + shape.name, PlanText.of(plan, shape, tuning, offset))
            .includeResources(Kernels.class, "")
            .options(options)
            .snapshot();
  }

  Kernel get(Context context, String name) {
    Recent last = recent;
    Program program = last != null && last.context.refersTo(context) ? last.program.get() : null;
    if (program == null) {
      program = context.build(source);
      recent = new Recent(new WeakReference<>(context), new WeakReference<>(program));
    }
    return program.kernel(name);
  }
}
