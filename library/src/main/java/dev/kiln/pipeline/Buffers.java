package dev.kiln.pipeline;

import dev.kiln.Buffer;
import java.util.Map;

/** The device buffers behind a stage's ports, for one of the items in flight. */
public final class Buffers {
  private final Stage stage;
  private final Map<Port<?>, Buffer<?>> buffers;

  Buffers(Stage stage, Map<Port<?>, Buffer<?>> buffers) {
    this.stage = stage;
    this.buffers = buffers;
  }

  /** The buffer of a port that the stage reads, writes or keeps. */
  @SuppressWarnings("unchecked") // Each buffer was allocated with its port's type.
  public <A> Buffer<A> get(Port<A> port) {
    Buffer<?> buffer = buffers.get(port);
    if (buffer == null || !stage.ports().contains(port)) {
      throw new IllegalArgumentException(
          "stage " + stage + " does not read, write or keep " + port);
    }
    return (Buffer<A>) buffer;
  }
}
