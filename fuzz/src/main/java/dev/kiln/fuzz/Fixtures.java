package dev.kiln.fuzz;

import dev.kiln.Device;
import dev.kiln.Devices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What targets need besides their input. */
public final class Fixtures {
  private static final Path FOLDER = newFolder();

  private Fixtures() {}

  private static Path newFolder() {
    try {
      Path folder = Files.createTempDirectory("kiln-fuzz");
      folder.toFile().deleteOnExit();
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file that lasts as long as the process. All lie in one folder. */
  public static Path file(String name, byte[] content) throws IOException {
    Path file = FOLDER.resolve(name);
    file.toFile().deleteOnExit();
    Files.deleteIfExists(file); // Some file systems flush a file that is overwritten.
    return Files.write(file, content);
  }

  public static Device device() {
    return Devices.preferred().getFirst();
  }
}
