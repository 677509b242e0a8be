package dev.kiln.cli.run;

import dev.kiln.cli.io.CLibrary;
import dev.kiln.cli.io.CommandFailure;
import java.io.IOException;

/**
 * Steers what kernels print. Drivers write it to the process's standard output themselves, so only
 * the file descriptor can keep it out of a JSON result.
 */
public final class KernelOutput implements AutoCloseable {
  private static final int STDOUT = 1;
  private static final int STDERR = 2;

  private int original = -1;

  /**
   * Starts a stretch in which kernels run.
   *
   * @param prints whether the program may print at all; if not, this costs nothing
   * @param toStandardError whether standard output is to be kept clear
   */
  public KernelOutput(boolean prints, boolean toStandardError) {
    if (prints && toStandardError) {
      original = CLibrary.call("dup", STDOUT, 0);
      if (original < 0 || CLibrary.call("dup2", STDERR, STDOUT) < 0) {
        throw CommandFailure.jobFailed("printf", new IOException("it cannot be redirected"));
      }
    }
  }

  /** Gives standard output back. Wait for the kernels first, which delivers what they print. */
  @Override
  public void close() {
    if (original >= 0) {
      CLibrary.call("dup2", original, STDOUT);
      CLibrary.call("close", original, 0);
      original = -1;
    }
  }
}
