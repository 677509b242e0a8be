package dev.kiln.source;

final class BuildLog {
  private BuildLog() {}

  static String explain(String log, LineMap unusedLines) {
    return log.strip();
  }
}
