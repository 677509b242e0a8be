package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.SignalGuard;
import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has a driver build programs. Call it on a thread with a large stack. */
final class Compiler {
  private Compiler() {}

  static BuiltProgram compile(
      DriverContext context, Device device, Source source, Expansion expansion) {
    if (!device.capabilities().compilerAvailable()) {
      throw new UnsupportedOperationException(device + " has no compiler");
    }
    List<String> options = new ArrayList<>(source.options().arguments());
    if (device.supports(Call.GET_KERNEL_ARG_INFO)) {
      options.add("-cl-kernel-arg-info");
    }
    try (Arena arena = Arena.ofConfined()) {
      long text =
          arena
              .allocateFrom(JAVA_LONG, arena.allocateFrom(expansion.text() + "\n").address())
              .address();
      long program = device.create(Call.CREATE_PROGRAM_WITH_SOURCE, context.handle(), 1, text, 0);
      try {
        int status = build(device, program, String.join(" ", options));
        String log = log(device, program);
        if (status == Cl.BUILD_PROGRAM_FAILURE || status == Cl.INVALID_BUILD_OPTIONS) {
          throw new BuildException(source.name(), expansion.explain(log), status, device);
        }
        device.check(Call.BUILD_PROGRAM, status);
        return new BuiltProgram(device, program, log, Signatures.read(device, program));
      } catch (RuntimeException e) {
        device.release(Call.RELEASE_PROGRAM, program);
        throw e;
      }
    }
  }

  /** A program with one of the device's built-in kernels. */
  static BuiltProgram builtIn(DriverContext context, Device device, String name) {
    // Drivers crash when asked for one that they do not list.
    List<String> listed = device.capabilities().builtInKernels();
    if (!listed.contains(name)) {
      throw new IllegalArgumentException(
          device + " has no built-in kernel " + name + "; it has " + listed);
    }
    try (Arena arena = Arena.ofConfined()) {
      long devices = arena.allocateFrom(JAVA_LONG, device.handle()).address();
      long text = arena.allocateFrom(name).address();
      long program =
          device.create(
              Call.CREATE_PROGRAM_WITH_BUILT_IN_KERNELS, context.handle(), 1, devices, text);
      try {
        // The specification calls such a program built, and other drivers refuse; PoCL needs this.
        int status = build(device, program, "");
        if (status == Cl.BUILD_PROGRAM_FAILURE) {
          throw new BuildException(name, log(device, program), status, device);
        }
        long kernel = device.create(Call.CREATE_KERNEL, program, text);
        try {
          return new BuiltProgram(
              device, program, "", Map.of(name, Signatures.parameters(device, kernel)));
        } finally {
          device.release(Call.RELEASE_KERNEL, kernel);
        }
      } catch (RuntimeException e) {
        device.release(Call.RELEASE_PROGRAM, program);
        throw e;
      }
    }
  }

  private static int build(Device device, long program, String options) {
    try (Arena arena = Arena.ofConfined()) {
      long devices = arena.allocateFrom(JAVA_LONG, device.handle()).address();
      return (int)
          device.driver.call(
              Call.BUILD_PROGRAM, program, 1, devices, arena.allocateFrom(options).address(), 0, 0);
    } finally {
      SignalGuard.restore();
    }
  }

  private static String log(Device device, long program) {
    return device
        .info(Call.GET_PROGRAM_BUILD_INFO, program, device.handle())
        .text(Cl.PROGRAM_BUILD_LOG)
        .orElse("");
  }
}
