package dev.kiln.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Programs with shared headers: darktable's where they can be had, and else generated ones. */
record KernelTree(String name, List<Path> programs) {
  private static final String IN_PACKAGE = "usr/share/darktable/kernels";
  private static final int GENERATED_PROGRAMS = 36;
  private static final int KERNELS_EACH = 8;

  /** Takes {@code KILN_BENCH_DARKTABLE}, or else Debian's package, unpacked beside the jar. */
  static KernelTree find(Path scratch) throws Exception {
    String given = System.getenv().getOrDefault("KILN_BENCH_DARKTABLE", "");
    if (!given.isEmpty()) {
      return in("darktable", Path.of(given));
    }
    Path unpacked =
        Path.of(KernelTree.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .resolveSibling("darktable");
    if (Files.isDirectory(unpacked.resolve(IN_PACKAGE)) || download(scratch, unpacked)) {
      return in("darktable", unpacked.resolve(IN_PACKAGE));
    }
    Run.note("no darktable kernels (set KILN_BENCH_DARKTABLE); using generated ones");
    return in("generated", generate(Files.createDirectory(scratch.resolve("generated"))));
  }

  private static KernelTree in(String name, Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder.toAbsolutePath())) {
      List<Path> programs = files.filter(f -> f.toString().endsWith(".cl")).sorted().toList();
      Run.check(!programs.isEmpty(), "no .cl file in " + folder);
      return new KernelTree(name, programs);
    }
  }

  private static boolean download(Path scratch, Path target) throws InterruptedException {
    try {
      if (!succeeds(scratch, "apt-get", "download", "darktable")) {
        return false;
      }
      try (var files = Files.newDirectoryStream(scratch, "darktable_*.deb")) {
        String archive = files.iterator().next().toString();
        Path partial = target.resolveSibling("darktable.partial");
        if (!succeeds(scratch, "dpkg", "-x", archive, partial.toString())) {
          return false;
        }
        Files.move(partial, target);
        return true;
      }
    } catch (IOException notDebian) {
      return false;
    }
  }

  private static boolean succeeds(Path folder, String... command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    boolean ended = process.waitFor(10, TimeUnit.SECONDS);
    process.destroy();
    return ended && process.exitValue() == 0;
  }

  private static Path generate(Path folder) throws IOException {
    try (var header = KernelTree.class.getResourceAsStream("filters.cl")) {
      Files.copy(header, folder.resolve("filters.h"));
    }
    for (int program = 0; program < GENERATED_PROGRAMS; program++) {
      var text = new StringBuilder("#include \"filters.h\"\n");
      for (int kernel = 0; kernel < KERNELS_EACH; kernel++) {
        text.append("FILTER(filter_" + kernel + ", " + (program * KERNELS_EACH + kernel) + ")\n");
      }
      Files.writeString(folder.resolve("program" + program + ".cl"), text);
    }
    return folder;
  }
}
