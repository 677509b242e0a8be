package dev.kiln.source;

/** A source that cannot be read or expanded. The message starts with the file and line, if any. */
public final class SourceException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  SourceException(String message) {
    super(message);
  }

  SourceException(String message, Throwable cause) {
    super(message, cause);
  }

  SourceException(String file, int line, String problem) {
    super(file + ":" + line + ": " + problem);
  }
}
