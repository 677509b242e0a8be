package dev.kiln.cli.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files that others see whole or not at all. */
public final class WholeFiles {
  private WholeFiles() {}

  /** A name to write under. Files.createTempFile would make the result private to its owner. */
  static Path partialFor(Path file) {
    return file.resolveSibling(
        ".kiln-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
  }

  /** Creates or replaces {@code file}. A link of that name is replaced, not written through. */
  public static void write(Path file, byte[] content) throws IOException {
    Path partial = partialFor(file);
    try {
      Files.write(partial, content, CREATE_NEW);
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
