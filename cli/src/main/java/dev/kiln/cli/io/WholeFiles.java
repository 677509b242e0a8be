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

  /** Creates or replaces {@code file}. A link of that name is replaced, not written through. */
  public static void write(Path file, byte[] content) throws IOException {
    // Files.createTempFile would make the result private to its owner, whatever the umask.
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = file.resolveSibling(".kiln-" + unique + ".part");
    try {
      Files.write(partial, content, CREATE_NEW);
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
