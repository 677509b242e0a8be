package dev.kiln.cli.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files that others see whole or not at all. */
public final class WholeFiles {
  /** Writes a file's content. */
  @FunctionalInterface
  public interface Content {
    /** Writes all of it, and leaves the channel open. */
    void writeTo(WritableByteChannel out) throws IOException;
  }

  private WholeFiles() {}

  /** A name to write under. Files.createTempFile would make the result private to its owner. */
  static Path partialFor(Path file) {
    return file.resolveSibling(
        ".kiln-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
  }

  /** Refuses, before any work is done, an output that cannot be written or is one of the inputs. */
  public static void checkWritable(String option, Path file, List<Path> inputs) {
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new IOException("it is not an ordinary file");
      }
      for (Path input : Files.exists(file) ? inputs : List.<Path>of()) {
        if (Files.exists(input) && Files.isSameFile(input, file)) {
          throw new IOException("it is an input");
        }
      }
      Files.delete(Files.createFile(partialFor(file)));
    } catch (IOException e) {
      throw CommandFailure.badInput(option + " " + file, e);
    }
  }

  /** Creates or replaces {@code file}. A link of that name is replaced, not written through. */
  public static void write(Path file, byte[] content) throws IOException {
    write(file, out -> Channels.newOutputStream(out).write(content));
  }

  /** The same for content of any size. */
  public static void write(Path file, Content content) throws IOException {
    Path partial = partialFor(file);
    try {
      try (FileChannel out = FileChannel.open(partial, CREATE_NEW, WRITE)) {
        content.writeTo(out);
      }
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
