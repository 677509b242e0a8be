package dev.kiln.cli.run;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.cli.io.CommandFailure;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Steers what kernels print. Drivers write it to the process's standard output themselves, so only
 * the file descriptor can keep it out of a JSON result.
 */
public final class KernelOutput implements AutoCloseable {
  private static final int STDOUT = 1;
  private static final int STDERR = 2;

  private int original = -1;

  private static final class C {
    /** A function ignores the arguments that it does not have, so one signature serves all. */
    static final MethodHandle CALL =
        Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));
  }

  /**
   * Starts a stretch in which kernels run.
   *
   * @param prints whether the program may print at all; if not, this costs nothing
   * @param toStandardError whether standard output is to be kept clear
   */
  public KernelOutput(boolean prints, boolean toStandardError) {
    if (prints && toStandardError) {
      original = call("dup", STDOUT, 0);
      if (original < 0 || call("dup2", STDERR, STDOUT) < 0) {
        throw CommandFailure.jobFailed("printf", new IOException("it cannot be redirected"));
      }
    }
  }

  /** Gives standard output back. Wait for the kernels first, which delivers what they print. */
  @Override
  public void close() {
    if (original >= 0) {
      call("dup2", original, STDOUT);
      call("close", original, 0);
      original = -1;
    }
  }

  private static int call(String name, long first, long second) {
    var library = Linker.nativeLinker().defaultLookup();
    MemorySegment function = library.find(name).orElseGet(() -> library.findOrThrow("_" + name));
    try {
      return (int) C.CALL.invokeExact(function, first, second);
    } catch (Throwable t) {
      throw new LinkageError(name, t);
    }
  }
}
