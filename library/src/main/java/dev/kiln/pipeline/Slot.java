package dev.kiln.pipeline;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The place of one item in flight. One thread has it at a time. */
final class Slot {
  record Failure(String where, long item, Throwable cause) {
    /** A new exception for each waiter, since one cannot suppress itself. */
    PipelineException toException() {
      return new PipelineException(where, item, cause);
    }
  }

  /** How a submitter gets the item's result. */
  record Reply<R>(Function<Item, R> reader, CompletableFuture<R> future) {
    /** Reads the result now, and returns what hands it over once the slot is free. */
    Runnable read(Item item) {
      R result = reader.apply(item);
      return () -> future.complete(result);
    }
  }

  final int index;

  /** Where in host memory each port's value for this item is. */
  final Map<Port<?>, MemorySegment> home = new HashMap<>();

  long number;
  long claimedNanos;
  @Nullable Failure failure;
  @Nullable Reply<?> reply;

  private final Arena arena;
  private final Map<Port<?>, MemorySegment> plain = new HashMap<>();

  Slot(int index, Arena arena) {
    this.index = index;
    this.arena = arena;
  }

  /** Makes ordinary memory the port's home. */
  MemorySegment usePlain(Port<?> port) {
    MemorySegment memory = plain.computeIfAbsent(port, p -> arena.allocate(p.byteSize(), 64));
    home.put(port, memory);
    return memory;
  }

  MemorySegment homeOf(Port<?> port) {
    return Objects.requireNonNull(home.get(port));
  }

  /** These ports' homes, read-only: a stage that is redone must find its inputs unchanged. */
  Map<Port<?>, MemorySegment> readOnly(Collection<Port<?>> ports) {
    Map<Port<?>, MemorySegment> view = new LinkedHashMap<>();
    for (Port<?> port : ports) {
      view.put(port, homeOf(port).asReadOnly());
    }
    return view;
  }
}
