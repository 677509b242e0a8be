package dev.kiln.cli.frames;

import dev.kiln.pipeline.Filler;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import org.jspecify.annotations.Nullable;

/**
 * Reads headerless frames straight into the pipeline's slots, so that the operating system's copy
 * is the only one. One core cannot copy as fast as a GPU's link takes data, so a file that can seek
 * is read in parallel pieces.
 */
final class RawFrames {
  /** Below this, waking another thread takes longer than the copy that it would do. */
  private static final long MIN_PIECE_BYTES = 512 << 10;

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private RawFrames() {}

  /** Feeds the rest of {@code channel} to a sink that has admitted the frames' size. */
  static void feed(ReadableByteChannel channel, FrameSink sink) throws IOException {
    Filler<MemorySegment, IOException> filler =
        hasLength(channel)
            ? slot -> isWhole(readPieces((FileChannel) channel, slot), slot)
            : slot -> isWhole(readStream(channel, slot), slot);
    boolean more = true;
    while (more) {
      more = sink.submit(filler);
    }
  }

  /** Pipes, terminals and devices report a size of zero, or refuse to. */
  static boolean hasLength(ReadableByteChannel channel) {
    try {
      return channel instanceof FileChannel file && file.size() > file.position();
    } catch (IOException cannotSeek) {
      return false;
    }
  }

  private static boolean isWhole(long bytes, MemorySegment slot) throws EOFException {
    if (bytes > 0 && bytes < slot.byteSize()) {
      throw new EOFException("cut off after " + bytes + " of " + slot.byteSize() + " bytes");
    }
    return bytes > 0;
  }

  private static long readStream(ReadableByteChannel channel, MemorySegment slot)
      throws IOException {
    ByteBuffer buffer = slot.asByteBuffer();
    int read = 0;
    while (buffer.hasRemaining() && read >= 0) {
      read = channel.read(buffer);
    }
    return buffer.position();
  }

  private static long readPieces(FileChannel file, MemorySegment slot) throws IOException {
    long bytes = slot.byteSize();
    int count = Math.clamp(bytes / MIN_PIECE_BYTES, 1, CORES);
    if (count == 1) {
      return readStream(file, slot);
    }
    long start = file.position();
    var pieces = new Piece[count];
    for (int i = 0; i < count; i++) {
      long from = bytes * i / count;
      long to = bytes * (i + 1) / count;
      pieces[i] = new Piece(file, start + from, slot.asSlice(from, to - from).asByteBuffer());
    }
    ForkJoinTask.invokeAll(pieces);
    long read = 0;
    for (Piece piece : pieces) {
      if (piece.failure != null) {
        throw piece.failure;
      }
      read += piece.buffer.position();
    }
    file.position(start + read);
    return read;
  }

  /** It keeps its failure, since throwing would free the slot while other pieces still write. */
  private static final class Piece extends RecursiveAction {
    private final FileChannel file;
    private final long start;
    private final ByteBuffer buffer;
    private @Nullable IOException failure;

    Piece(FileChannel file, long start, ByteBuffer buffer) {
      this.file = file;
      this.start = start;
      this.buffer = buffer;
    }

    @Override
    protected void compute() {
      try {
        int read = 0;
        while (buffer.hasRemaining() && read >= 0) {
          read = file.read(buffer, start + buffer.position());
        }
      } catch (IOException e) {
        failure = e;
      }
    }
  }
}
