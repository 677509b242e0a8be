package dev.kiln.cli.run;

import dev.kiln.Type;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;

/** Moves bytes between files and memory of any size. */
final class RawFiles {
  private static final long PIECE = 1 << 26;

  private RawFiles() {}

  /** A file that holds elements as a device does. */
  static Elements read(Path file, Type<?> type, long limit) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      long bytes = in.size();
      if (bytes % type.byteSize() != 0) {
        throw new IOException(
            "%d bytes are not a whole number of %s, which takes %d"
                .formatted(bytes, type, type.byteSize()));
      }
      return new Elements(type, List.of(bytes / type.byteSize()), read(in, bytes, limit));
    }
  }

  static MemorySegment read(FileChannel in, long bytes, long limit) throws IOException {
    checkSize(bytes, limit);
    MemorySegment memory = Elements.allocate(bytes);
    for (long at = 0; at < bytes; ) {
      int count = in.read(piece(memory, at));
      if (count < 0) {
        throw new EOFException();
      }
      at += count;
    }
    return memory;
  }

  static void checkSize(long bytes, long limit) {
    if (bytes > limit) {
      throw new IllegalArgumentException(
          bytes + " bytes pass the device's limit of " + limit + " for one buffer");
    }
  }

  static void write(MemorySegment memory, WritableByteChannel out) throws IOException {
    for (long at = 0; at < memory.byteSize(); ) {
      at += out.write(piece(memory, at));
    }
  }

  private static ByteBuffer piece(MemorySegment memory, long at) {
    return memory.asSlice(at, Math.min(PIECE, memory.byteSize() - at)).asByteBuffer();
  }
}
