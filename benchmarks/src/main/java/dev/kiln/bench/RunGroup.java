package dev.kiln.bench;

import dev.kiln.Device;
import dev.kiln.Devices;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A warm {@code kiln run} against the same job as a PyOpenCL script, each as a whole process. */
final class RunGroup {
  /** The system's own, since distributions install PyOpenCL for that one. */
  private static final String PYTHON = System.getenv().getOrDefault("PYTHON", "/usr/bin/python3");

  private static final int LENGTH = 4096;

  private RunGroup() {}

  static void run(Run run) throws Exception {
    if (!hasPyOpenCl()) {
      Run.note("run: left out, since " + PYTHON + " has no pyopencl; PYTHON names another");
      return;
    }
    Path folder = Files.createTempDirectory("kiln-run");
    try {
      for (Device device : run.devices()) {
        compare(run, device, folder);
      }
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(folder);
    }
  }

  private static void compare(Run run, Device device, Path folder) throws Exception {
    String source = extract("run-saxpy.cl", folder);
    Path x = folder.resolve("x.npy");
    Path ours = folder.resolve("kiln.npy");
    Path theirs = folder.resolve("python.npy");
    String index = Integer.toString(Devices.all().indexOf(device));
    List<String> kiln =
        List.of(
            Run.command(),
            "run",
            source,
            "saxpy",
            "--device=" + index,
            "--global=" + LENGTH,
            "a=2.5",
            "y=zeros:" + LENGTH);
    List<String> python =
        List.of(PYTHON, extract("run-saxpy.py", folder), device.name(), source, x.toString());
    execute(kiln, "x=random:" + LENGTH, "--save", "x=" + x);
    // Both sides' caches fill here, and Kiln stores a binary now instead of in the background.
    execute(List.of(Run.command(), "build", source, "--device=" + index));
    execute(python, theirs.toString());
    double[] millis =
        run.race(
            () -> execute(kiln, "x=@" + x, "--save", "y=" + ours),
            () -> execute(python, theirs.toString()));
    Run.check(Files.mismatch(ours, theirs) < 0, "kiln run and PyOpenCL differ");
    run.report("run saxpy, whole process", device.name(), "PyOpenCL", millis[0], millis[1], 1);
  }

  private static boolean hasPyOpenCl() throws InterruptedException {
    try {
      return start(List.of(PYTHON, "-c", "import pyopencl")).waitFor() == 0;
    } catch (IOException noPython) {
      return false;
    }
  }

  private static String extract(String resource, Path folder) throws IOException {
    try (InputStream in = Objects.requireNonNull(RunGroup.class.getResourceAsStream(resource))) {
      return Files.write(folder.resolve(resource), in.readAllBytes()).toString();
    }
  }

  private static void execute(List<String> start, String... more) throws Exception {
    List<String> command = new ArrayList<>(start);
    command.addAll(List.of(more));
    Run.check(start(command).waitFor() == 0, command + " failed");
  }

  private static Process start(List<String> command) throws IOException {
    var builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().remove("LD_PRELOAD"); // That was for the peers inside this JVM.
    return builder.start();
  }
}
