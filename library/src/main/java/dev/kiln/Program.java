package dev.kiln;

import dev.kiln.internal.program.BuiltProgram;
import dev.kiln.internal.program.Compiler;
import dev.kiln.internal.program.DiskSlot;
import dev.kiln.internal.program.ProgramCache;
import dev.kiln.internal.program.Signatures;
import dev.kiln.internal.program.SpirV;
import dev.kiln.internal.runtime.FlightEvents;
import dev.kiln.internal.runtime.Profiler;
import dev.kiln.internal.runtime.Workspace;
import dev.kiln.internal.threads.Threads;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Kernels built for one device. Thread-safe.
 *
 * <p>Each build returns a program of its own, but those of the same text and options share one
 * compiled form, so building again costs no memory. A program lasts as long as its context; only
 * code that goes through ever new sources needs to {@link #close} them earlier.
 *
 * <p>Rusticl reports no warnings for a successful build. Nor does NVIDIA's driver for a text that
 * its own cache has and Kiln's lacks, unless warnings are errors.
 */
public final class Program implements AutoCloseable {
  /** Where a build found the program. */
  public enum Origin {
    /** The driver compiled it. */
    COMPILED,
    /** It was loaded from the disk cache. */
    DISK,
    /** This process had built it already, or was building it. */
    MEMORY
  }

  final Context context;
  final BuiltProgram built;

  /** What was built, unless it was not OpenCL C. */
  final @Nullable Source source;

  final @Nullable Expansion expansion;
  private final String name;
  private final Origin origin;
  private final OpenProgram shared;

  /** Guarded by the scheduler. */
  private boolean closed;

  private Program(
      Context context,
      ProgramCache.Found found,
      String name,
      @Nullable Source source,
      @Nullable Expansion expansion) {
    this.context = context;
    this.built = found.program();
    this.origin = found.inMemory() ? Origin.MEMORY : built.fromDisk ? Origin.DISK : Origin.COMPILED;
    this.name = name;
    this.source = source;
    this.expansion = expansion;
    this.shared = OpenProgram.hold(context.workspace, context.programs.open, built);
  }

  static Program build(Context context, Source source, boolean cached) {
    Expansion expansion = source.expand();
    ProgramCache cache = ProgramCache.of(context.workspace.driverContext);
    try {
      return open(
          context,
          source.name(),
          source,
          expansion,
          () -> cache.get(context.queues.device, source, expansion, cached));
    } catch (BuildException raw) {
      // The build may have been another thread's, of the same text in other files.
      String options = source.options().toString();
      throw new BuildException(
          options.isEmpty() ? source.name() : source.name() + " with " + options,
          expansion.explain(raw.log()),
          raw.code(),
          context.device());
    }
  }

  static CompletableFuture<Program> buildAsync(Context context, Source source) {
    synchronized (context.workspace.scheduler) {
      context.workspace.scheduler.checkOpen();
    }
    return Threads.startOnLargeStack("build", () -> build(context, source, true));
  }

  static List<Program> buildOnAll(Context context, Source source) {
    Source snapshot = source.snapshot(); // All devices get the same text.
    List<CompletableFuture<Program>> builds = new ArrayList<>();
    for (Device device : context.devices()) {
      builds.add(buildAsync(context.on(device), snapshot));
    }
    try {
      return builds.stream().map(Threads::join).toList();
    } catch (RuntimeException e) {
      builds.forEach(build -> build.thenAccept(Program::close).exceptionally(_ -> null).join());
      throw e;
    }
  }

  static Program loadSpirV(Context context, byte[] bytes, BuildOptions options) {
    var module = new SpirV(bytes);
    ProgramCache cache = ProgramCache.of(context.workspace.driverContext);
    return open(
        context, SpirV.NAME, null, null, () -> cache.get(context.queues.device, module, options));
  }

  static Kernel builtIn(Context context, String name) {
    ProgramCache cache = ProgramCache.of(context.workspace.driverContext);
    return open(context, name, null, null, () -> cache.builtIn(context.queues.device, name))
        .kernel(name);
  }

  private static Program open(
      Context context,
      String name,
      @Nullable Source source,
      @Nullable Expansion expansion,
      Supplier<ProgramCache.Found> build) {
    Workspace workspace = context.workspace;
    workspace.enter();
    try {
      long start = System.nanoTime();
      var program = new Program(context, build.get(), name, source, expansion);
      if (program.shared.announce()) {
        program.report(start, System.nanoTime() - start);
      }
      context.programs.onBuild.accept(program);
      return program;
    } finally {
      workspace.leave();
    }
  }

  private void report(long start, long nanos) {
    FlightEvents.build(name, context.queues.device, nanos);
    Profiler profiler = context.workspace.scheduler.profiler;
    if (profiler != null) {
      String track = context.queues.device.uniqueName + ": build";
      profiler.report(new Span(track, Span.Kind.BUILD, name, "", start, nanos, 0));
    }
  }

  /** Where the build that returned this program found it. */
  public Origin origin() {
    return origin;
  }

  /** The device that it is built for. */
  public Device device() {
    return context.device();
  }

  /**
   * The kernel with this name.
   *
   * @throws IllegalArgumentException listing the program's kernels, if it has no such one
   */
  public Kernel kernel(String kernelName) {
    String symbol = symbolOf(kernelName);
    List<Parameter> parameters = built.signatures.get(symbol);
    if (parameters == null) {
      List<String> names = built.signatures.keySet().stream().map(Signatures::asWritten).toList();
      throw new IllegalArgumentException(
          name + " has no kernel " + kernelName + "; it has " + names);
    }
    synchronized (context.workspace.scheduler) {
      checkOpen();
      Kernel kernel = shared.kernels.get(symbol);
      if (kernel == null) {
        kernel = new Kernel(this, symbol, parameters);
        shared.kernels.put(symbol, kernel);
      }
      return kernel;
    }
  }

  private String symbolOf(String kernel) {
    return built.signatures.containsKey(kernel) ? kernel : Signatures.RENAMED.concat(kernel);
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
    if (source != null && source.options().has(BuildOptions.Flag.NO_WARNINGS)) {
      return "";
    }
    return expansion != null
        ? expansion.explain(built.rawLog)
        : Compiler.explainWithoutText(built.rawLog);
  }

  /**
   * Puts the program in the disk cache now, instead of when Kiln would. On PoCL that can take 20
   * times as long as the build and holds up launches meanwhile; the entry then also has code for
   * the work-group sizes launched so far.
   *
   * @return whether it is there: false if the cache cannot be written, the driver gives no binary,
   *     or the source is not {@linkplain Expansion#cacheable cacheable}
   */
  public boolean store() {
    synchronized (context.workspace.scheduler) {
      checkOpen();
      context.workspace.enter();
      built.retain();
    }
    try {
      DiskSlot slot = built.slot;
      return slot != null
          && (slot.isFilled() || Threads.callOnLargeStack("store", () -> slot.fill(built)));
    } finally {
      built.release();
      context.workspace.leave();
    }
  }

  /**
   * Lets go of the program. Once all builds of it in this context are closed, its kernels are freed
   * and launching them throws. Runs already queued complete. Closing again does nothing.
   */
  @Override
  public void close() {
    synchronized (context.workspace.scheduler) {
      if (closed) {
        return;
      }
      closed = true;
    }
    shared.letGo();
  }

  @Override
  public String toString() {
    return name;
  }

  /** Throws if the kernels have been freed. Call with the scheduler's lock. */
  void checkKernelsLive() {
    if (!shared.isHeld()) {
      throw closedFailure();
    }
  }

  void checkOpen() {
    context.workspace.scheduler.checkOpen();
    if (closed) {
      throw closedFailure();
    }
  }

  private IllegalStateException closedFailure() {
    return new IllegalStateException("the program " + name + " is closed");
  }
}
