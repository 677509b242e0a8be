package dev.kiln.internal.cl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The driver libraries that a Linux loader would open, found without loading any. */
public final class InstalledDrivers {
  private InstalledDrivers() {}

  /** Their names or paths. Loaders differ in the variables that they obey; this obeys all. */
  public static List<String> libraries(Map<String, String> environment) {
    Set<String> libraries = new LinkedHashSet<>();
    libraries.addAll(List.of(environment.getOrDefault("OCL_ICD_FILENAMES", "").split(":", -1)));
    Path standard = Path.of(environment.getOrDefault("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors"));
    String vendors = environment.getOrDefault("OCL_ICD_VENDORS", "");
    if (vendors.isEmpty()) {
      addFolder(standard, libraries);
    } else if (Files.isDirectory(Path.of(vendors))) {
      addFolder(Path.of(vendors), libraries);
    } else if (vendors.endsWith(".icd")) {
      addFile(
          Files.exists(Path.of(vendors)) ? Path.of(vendors) : standard.resolve(vendors), libraries);
    } else {
      libraries.add(vendors);
    }
    libraries.remove("");
    return List.copyOf(libraries);
  }

  private static void addFolder(Path folder, Set<String> libraries) {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (entry.toString().endsWith(".icd")) {
          files.add(entry);
        }
      }
    } catch (IOException unreadable) {
      return; // The loader finds nothing there either.
    }
    files.sort(null);
    for (Path file : files) {
      addFile(file, libraries);
    }
  }

  private static void addFile(Path file, Set<String> libraries) {
    try {
      libraries.add(new String(Files.readAllBytes(file), UTF_8).strip());
    } catch (IOException unreadable) {
      // The loader skips it too.
    }
  }
}
