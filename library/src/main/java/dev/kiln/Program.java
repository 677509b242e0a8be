package dev.kiln;

import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Kernels built for one device. It lasts as long as its context, and building the same source there
 * again returns the same program. Thread-safe.
 */
public final class Program {
  final Context context;
  final BuiltProgram built;
  private final String name;
  private final @Nullable Expansion expansion;
  private final Map<String, Kernel> kernels = new HashMap<>();
  private @Nullable Boolean splittable;

  private Program(Context context, BuiltProgram built, String name, @Nullable Expansion expansion) {
    this.context = context;
    this.built = built;
    this.name = name;
    this.expansion = expansion;
  }

  static Program build(Context context, Source source) {
    Expansion expansion = source.expand();
    ProgramCache cache = context.workspace.driverContext.programs;
    return open(
        context, source.name(), expansion, () -> cache.get(context.device(), source, expansion));
  }

  static Kernel builtIn(Context context, String name) {
    ProgramCache cache = context.workspace.driverContext.programs;
    return open(context, name, null, () -> cache.builtIn(context.device(), name)).kernel(name);
  }

  private static Program open(
      Context context, String name, @Nullable Expansion expansion, Supplier<BuiltProgram> build) {
    Workspace workspace = context.workspace;
    workspace.enter();
    try {
      long start = System.nanoTime();
      BuiltProgram built = build.get();
      long nanos = System.nanoTime() - start;
      Program program;
      synchronized (workspace.scheduler) {
        program = workspace.programs.get(built);
        if (program != null) {
          built.release();
          return program;
        }
        program = new Program(context, built, name, expansion);
        workspace.programs.put(built, program);
        workspace.owned.add(program::release);
      }
      FlightEvents.build(name, context.device(), nanos);
      if (workspace.scheduler.profiler != null) {
        workspace.scheduler.profiler.report(
            new Span(
                context.device().uniqueName() + ": build",
                Span.Kind.BUILD,
                name,
                "",
                start,
                nanos,
                0));
      }
      return program;
    } finally {
      workspace.leave();
    }
  }

  /** The kernel with this name. */
  public Kernel kernel(String kernelName) {
    List<Parameter> parameters = built.signatures.get(kernelName);
    if (parameters == null) {
      throw new IllegalArgumentException(
          name + " has no kernel " + kernelName + "; it has " + built.signatures.keySet());
    }
    synchronized (context.workspace.scheduler) {
      context.workspace.scheduler.checkOpen();
      return kernels.computeIfAbsent(kernelName, _ -> new Kernel(this, kernelName, parameters));
    }
  }

  /** All kernels of the program. */
  public List<Kernel> kernels() {
    List<Kernel> all = new ArrayList<>();
    for (String kernelName : built.signatures.keySet()) {
      all.add(kernel(kernelName));
    }
    return List.copyOf(all);
  }

  /** The compiler's warnings, at the user's own files and lines; empty if there were none. */
  public String log() {
    return expansion == null ? "" : expansion.explain(built.rawLog);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Whether a launch may be cut in two. Call with the scheduler's lock. */
  boolean isSplittable() {
    if (splittable == null) {
      splittable =
          expansion != null
              && context.device().isAtLeast(1, 1)
              && LocalSizes.seesOnlyGlobalIds(expansion.text());
    }
    return splittable;
  }

  private void release() {
    kernels.values().forEach(Kernel::release);
    built.release();
  }
}
