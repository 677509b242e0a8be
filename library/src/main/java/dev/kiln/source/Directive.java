package dev.kiln.source;

/**
 * A preprocessing directive and the whole lines that it occupies.
 *
 * @param name the word after the {@code #}
 * @param body the rest, stripped, with lines joined and each comment made a space
 * @param start the offset of its first line
 * @param end the offset of the line after it
 * @param firstLine the number of its first line, which may open with a comment
 * @param line the number of the line that holds the {@code #}
 * @param nextLine the number of the line after it
 */
record Directive(
    String name, String body, int start, int end, int firstLine, int line, int nextLine) {
  /** The most in a program, with each header's counted as often as it is included. */
  static final int MAX_COUNT = 1_000_000;

  static LimitPassed tooMany() {
    return new LimitPassed("the number of directives passes", MAX_COUNT);
  }

  /** The identifier that the body starts with, or an empty string. */
  String subject() {
    return body.substring(0, Token.wordEnd(body, 0));
  }

  boolean opensGroup() {
    return name.equals("if") || name.equals("ifdef") || name.equals("ifndef");
  }

  boolean continuesGroup() {
    return switch (name) {
      case "else", "elif", "elifdef", "elifndef" -> true;
      default -> false;
    };
  }

  boolean closesGroup() {
    return name.equals("endif");
  }
}
