package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Program;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/**
 * A process that loads programs and creates all their kernels, as an application does when it
 * starts. It prints the milliseconds from an open context on, and the number of kernels.
 */
final class TreeLoader {
  enum Way {
    JOCL,
    COMPILE,
    COMPILE_THEN_STORE,
    DISK
  }

  private static final String[] OPTIONS = {"-w", "-cl-fast-relaxed-math"};

  private TreeLoader() {}

  /** Takes the way, the device's index and the files. */
  public static void main(String[] arguments) throws IOException {
    Way way = Way.valueOf(arguments[0]);
    Device device = Devices.all().get(Integer.parseInt(arguments[1]));
    List<Path> files = Stream.of(arguments).skip(2).map(Path::of).toList();
    if (way == Way.JOCL) {
      jocl(device, files);
    } else {
      kiln(device, files, way);
    }
  }

  static Source source(Path file) {
    return Source.file(file).define("UNKNOWN").options(BuildOptions.parse(OPTIONS));
  }

  private static void kiln(Device device, List<Path> files, Way way) {
    try (Context context = Context.open(device)) {
      List<Program> programs = new ArrayList<>();
      long start = System.nanoTime();
      int kernels = 0;
      for (Path file : files) {
        programs.add(context.build(source(file)));
        kernels += programs.getLast().kernels().size();
      }
      print(System.nanoTime() - start, kernels);
      Program.Origin expected = way == Way.DISK ? Program.Origin.DISK : Program.Origin.COMPILED;
      for (Program program : programs) {
        Run.check(program.origin() == expected, program + " came from " + program.origin());
        Run.check(way != Way.COMPILE_THEN_STORE || program.store(), program + " was not stored");
      }
    }
  }

  private static void jocl(Device device, List<Path> files) throws IOException {
    String options = String.join(" ", OPTIONS) + " -DUNKNOWN=1 -I " + files.getFirst().getParent();
    try (var cl = new Jocl(device)) {
      long start = System.nanoTime();
      int kernels = 0;
      for (Path file : files) {
        String[] text = {Files.readString(file)};
        cl_program program = CL.clCreateProgramWithSource(cl.context, 1, text, null, null);
        CL.clBuildProgram(program, 0, null, options, null, null);
        int[] count = new int[1];
        CL.clCreateKernelsInProgram(program, 0, null, count);
        if (count[0] > 0) {
          CL.clCreateKernelsInProgram(program, count[0], new cl_kernel[count[0]], null);
        }
        kernels += count[0];
      }
      print(System.nanoTime() - start, kernels);
    }
  }

  private static void print(long nanos, int kernels) {
    System.out.println(nanos / 1e6 + " " + kernels);
  }
}
