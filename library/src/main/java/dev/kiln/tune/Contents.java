package dev.kiln.tune;

import dev.kiln.Buffer;
import dev.kiln.PinnedBuffer;
import dev.kiln.Region;
import dev.kiln.SvmBuffer;
import dev.kiln.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to and from the bytes of a buffer or an image. */
record Contents(
    Type<?> type, long bytes, Consumer<MemorySegment> reader, Consumer<MemorySegment> writer) {
  /** Null for an argument that is not device memory. */
  static @Nullable Contents of(@Nullable Object argument) {
    return switch (argument) {
      case Buffer<?> buffer ->
          new Contents(buffer.type(), buffer.byteSize(), buffer::read, buffer::write);
      case PinnedBuffer<?> pinned -> of(pinned.buffer());
      case SvmBuffer<?> shared -> of(shared.buffer());
      case Region<?> image ->
          new Contents(
              image.type(), image.type().byteSize(image.length()), image::read, image::write);
      case null, default -> null;
    };
  }

  MemorySegment readInto(Arena arena) {
    MemorySegment copy = arena.allocate(bytes, Long.BYTES);
    reader.accept(copy);
    return copy;
  }
}
