package dev.kiln.cli;

import dev.kiln.Kernel;
import dev.kiln.Program;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.run.Arguments;
import dev.kiln.cli.run.Sizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A kernel in a file, with its range and arguments, as a picocli mixin. */
final class KernelOptions {
  @Parameters(index = "0", paramLabel = "FILE", description = "OpenCL C, or SPIR-V in a .spv.")
  Path file = Path.of("");

  @Parameters(index = "1", paramLabel = "KERNEL", description = "The kernel's name.")
  String name = "";

  @Parameters(
      index = "2..*",
      paramLabel = "ARG",
      description =
          "NAME=VALUE for each parameter, by name or position. A value is 2.5, 1,2,3,4, [1,2,3],"
              + " zeros:N, random:N, local:N, null, or @FILE (.npy, .bin or a picture).")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--global",
      required = true,
      paramLabel = "X[,Y[,Z]]",
      description = "The number of work-items.")
  String global = "";

  @Option(names = "--local", paramLabel = "X[,Y[,Z]]", description = "The size of a work-group.")
  @Nullable String local;

  @Option(names = "--offset", paramLabel = "X[,Y[,Z]]", description = "The first global id.")
  @Nullable String offset;

  @Option(
      names = "--image",
      paramLabel = "NAME=FORMAT",
      description = "An image's format, as in r/float or rgba/unorm_int8.")
  List<String> formats = new ArrayList<>();

  Sizes sizes() {
    return Sizes.of(global, local, offset);
  }

  Kernel kernelOf(Program program) {
    try {
      return program.kernel(name);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.badInput(CommandFailure.reason(e));
    }
  }

  /** Reads the arguments for a kernel whose program has this text. */
  Arguments argumentsFor(Kernel kernel, String source) {
    return Arguments.parse(kernel, arguments, formats, sizes(), source);
  }

  /** The files that the command reads. */
  List<Path> inputs() {
    List<Path> inputs = new ArrayList<>(List.of(file));
    for (String argument : arguments) {
      int at = argument.indexOf("=@");
      if (at >= 0) {
        inputs.add(Path.of(argument.substring(at + 2)));
      }
    }
    return inputs;
  }
}
