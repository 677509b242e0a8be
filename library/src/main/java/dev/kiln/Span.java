package dev.kiln;

import java.util.Locale;

/**
 * A stretch of time that something took.
 *
 * @param track where it ran, such as one queue of one device; spans on a track do not overlap
 * @param kind what sort of work it was
 * @param name the kernel's or the program's name, or else the kind's
 * @param label the {@linkplain Context#label label} in force when it was issued
 * @param startNanos its start, on the clock of {@link System#nanoTime}
 * @param nanos its length
 * @param bytes the bytes that it moved, or 0
 */
public record Span(
    String track, Kind kind, String name, String label, long startNanos, long nanos, long bytes) {
  /** The sorts of work. */
  public enum Kind {
    /** Compiling or loading a program. */
    BUILD,
    /** A transfer to a device. */
    UPLOAD,
    /** A kernel. */
    KERNEL,
    /** Filling device memory. */
    FILL,
    /** A copy within a context. */
    COPY,
    /** A transfer from a device. */
    DOWNLOAD,
    /** Java code. */
    HOST;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in lower case. */
    public String label() {
      return label;
    }
  }
}
