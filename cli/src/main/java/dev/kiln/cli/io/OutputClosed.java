package dev.kiln.cli.io;

/** Whoever read standard output has gone, as {@code head} does. The command ends quietly. */
public final class OutputClosed extends RuntimeException {
  OutputClosed(Throwable cause) {
    super("standard output was closed", cause);
  }
}
