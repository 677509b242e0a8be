package dev.kiln.cli;

import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Containment;

/** What the launcher runs after a JVM has died: it explains a crash, and gives the exit code. */
final class Crash {
  private Crash() {}

  /** Takes the dead JVM's exit status. */
  public static void main(String[] args) {
    int status = Integer.parseInt(args[0]);
    String crash = Containment.crashOf(status).orElse(null);
    if (crash != null) {
      System.err.println("kiln: " + crash);
    }
    System.exit(crash != null ? CommandFailure.DRIVER_LOST : status);
  }
}
