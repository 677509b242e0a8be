package dev.kiln;

import dev.kiln.internal.threads.Threads;
import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The programs built in one driver context. Threads that want the same program wait for one build,
 * and hold up no others. The least recently used programs go once nobody has them open.
 */
final class ProgramCache {
  /** A program, with a reference for the caller to release. */
  record Found(BuiltProgram program, Program.Origin origin) {}

  private static final int KEPT = 256;

  private final DriverContext context;
  private final Map<List<Object>, CompletableFuture<BuiltProgram>> programs =
      new LinkedHashMap<>(16, 0.75f, true);

  ProgramCache(DriverContext context) {
    this.context = context;
  }

  Found get(Device device, Source source, Expansion expansion) {
    Supplier<BuiltProgram> build = () -> Compiler.compile(context, device, source, expansion);
    return expansion.cacheable()
        ? get(List.of(device, expansion.digest(), source.options().arguments()), build)
        : new Found(Threads.callOnLargeStack("build", build), Program.Origin.COMPILED);
  }

  Found builtIn(Device device, String name) {
    return get(List.of(device, name), () -> Compiler.builtIn(context, device, name));
  }

  private Found get(List<Object> key, Supplier<BuiltProgram> build) {
    while (true) {
      CompletableFuture<BuiltProgram> entry;
      Program.Origin origin = Program.Origin.MEMORY;
      synchronized (this) {
        entry = programs.get(key);
        if (entry == null || entry.isCompletedExceptionally()) {
          evict();
          origin = Program.Origin.COMPILED;
          entry = Threads.startOnLargeStack("build", build);
          programs.put(key, entry);
        }
      }
      BuiltProgram program = Threads.join(entry);
      if (program.retain()) {
        return new Found(program, origin);
      }
    }
  }

  private void evict() {
    for (Iterator<CompletableFuture<BuiltProgram>> it = programs.values().iterator();
        programs.size() >= KEPT && it.hasNext(); ) {
      CompletableFuture<BuiltProgram> oldest = it.next();
      if (oldest.isDone()) {
        it.remove();
        release(oldest);
      }
    }
  }

  synchronized void clear() {
    programs.values().forEach(ProgramCache::release);
    programs.clear();
  }

  private static void release(CompletableFuture<BuiltProgram> entry) {
    if (!entry.isCompletedExceptionally()) {
      entry.join().release();
    }
  }
}
