package dev.kiln.internal.program;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.device.DriverIdentity;
import dev.kiln.internal.device.PoclCache;
import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.store.Store;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Makes a program that is not in memory, from disk or by compiling. Call it on a large stack. */
public final class ProgramBuilder {
  /**
   * Where a binary costs a compilation of each kernel, a small program is stored once it proves to
   * be wanted again. A few later starts make up for that, and each process spends only so long.
   */
  private static final int FEW_KERNELS = 4;

  private static final long MOST_STORING_NANOS = 500_000_000;
  private static final AtomicLong STORING_NANOS = new AtomicLong();

  private final DriverContext context;
  private final ClDevice device;

  ProgramBuilder(DriverContext context, ClDevice device) {
    this.context = context;
    this.device = device;
  }

  static boolean isCacheable(Expansion expansion) {
    return expansion.cacheable() && DriverIdentity.CURRENT.isTracked();
  }

  BuiltProgram build(Source source, Expansion expansion, boolean cached) {
    PoclCache.require(device, Call.BUILD_PROGRAM);
    String options = DriverOptions.forSource(device, source.options(), expansion.digest());
    dump(source.name(), expansion, options);
    Supplier<BuildRequest> request = () -> BuildRequest.of(source, expansion, options);
    Instrumentation checks = device.isSimulator() ? Instrumentation.of(device) : null;
    if (checks != null) {
      return checks.compile(context, device, request.get());
    }
    return cached
        ? loadOrCompile(source.name(), options, expansion.digest(), request)
        : Compiler.compile(context, device, request.get());
  }

  BuiltProgram build(SpirV module, BuildOptions buildOptions) {
    module.checkRunsOn(device);
    PoclCache.require(device, Call.BUILD_PROGRAM);
    String options = DriverOptions.forSpirV(device, buildOptions);
    var request = new BuildRequest(SpirV.NAME, true, module.bytes, options);
    return SpirV.isCacheable(buildOptions)
        ? loadOrCompile(SpirV.NAME, options, module.digest(), () -> request)
        : Compiler.compile(context, device, request);
  }

  private BuiltProgram loadOrCompile(
      String name, String options, String digest, Supplier<BuildRequest> requests) {
    String key = DriverIdentity.CURRENT.key(device, options, digest);
    var slot = new DiskSlot(Store.root(), key, name);
    BuiltProgram program = slot.load(context, device);
    if (program == null) {
      boolean now = storesAtOnce(setting("kiln.cache.store", "KILN_CACHE_STORE"));
      program = Compiler.compile(context, device, requests.get());
      // Oclgrind's binary can change size when a kernel first runs, even between the two queries.
      if (now || device.isSimulator()) {
        slot.fill(program);
      } else if (!device.has(Quirk.COMPILES_BINARIES_ON_REQUEST)) {
        BackgroundStore.fetchSoon(context, program, slot);
      } else if (program.signatures.size() <= FEW_KERNELS && slot.wasCompiledBefore()) {
        storeIfAffordable(slot, program);
      }
    }
    program.slot = slot;
    return program;
  }

  private static void storeIfAffordable(DiskSlot slot, BuiltProgram program) {
    if (STORING_NANOS.get() < MOST_STORING_NANOS) {
      long start = System.nanoTime();
      slot.fill(program);
      STORING_NANOS.addAndGet(System.nanoTime() - start);
    }
  }

  /** Writes out the text for the driver, if the debug switch is on. */
  private static void dump(String name, Expansion expansion, String options) {
    String folder = setting("kiln.dump.dir", "KILN_DUMP_DIR");
    if (folder.isEmpty()) {
      return;
    }
    String base = name.replaceFirst("(?s).*[/\\\\]", "").replaceAll("\\.cl$|[^\\w.-]", "");
    String stem = "%.64s-%.12s-%08x".formatted(base, expansion.digest(), options.hashCode());
    try {
      Path target = Files.createDirectories(Path.of(folder));
      Files.writeString(target.resolve(stem + ".cl"), expansion.text());
      Files.writeString(target.resolve(stem + ".options"), options + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write to the dump folder " + folder + ": " + e, e);
    }
  }

  private static String setting(String property, String variable) {
    return System.getProperty(property, System.getenv().getOrDefault(variable, ""));
  }

  private static boolean storesAtOnce(String setting) {
    return switch (setting.strip().toLowerCase(Locale.ROOT)) {
      case "", "auto", "no-helper" -> false;
      case "now" -> true;
      default ->
          throw new IllegalArgumentException(
              "KILN_CACHE_STORE is '" + setting + "'; it can be auto or now");
    };
  }
}
