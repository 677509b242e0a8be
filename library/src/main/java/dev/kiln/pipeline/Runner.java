package dev.kiln.pipeline;

import dev.kiln.Engine;
import dev.kiln.Span;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A segment made ready on its engines. An item takes the three steps, then waits. */
sealed interface Runner extends AutoCloseable permits DeviceRunner, JavaRunner {
  /** Readies an unspread segment for {@code slots} items, using every built-in that it names. */
  static Runner open(Segment segment, int slots, @Nullable Consumer<Span> observer) {
    return segment.engines().contains(Engine.JAVA)
        ? new JavaRunner(segment, observer)
        : new DeviceRunner(segment, slots, observer);
  }

  Segment segment();

  /** Where an input should be written so that this needs no copy of it, if anywhere. */
  default @Nullable MemorySegment intake(Slot slot, Port<?> port) {
    return null;
  }

  default void upload(Slot slot) {}

  void compute(Slot slot);

  /** Also sets the exports' homes, which are valid after the wait. */
  default void download(Slot slot) {}

  /** What waits for the steps taken so far. */
  default Runnable waiter() {
    return () -> {};
  }

  /** Takes the three steps as one, and returns what waits for them. */
  default Runnable issue(Slot slot) {
    upload(slot);
    compute(slot);
    download(slot);
    return waiter();
  }

  @Override
  void close();
}
