package dev.kiln.source;

import java.util.ArrayList;
import java.util.List;

/**
 * A preprocessing token.
 *
 * @param spaced whether white space comes before it, which shows when it is made a string
 * @param spent whether it names a macro that was being expanded, and so is never expanded again
 */
record Token(String text, boolean spaced, boolean spent) {
  /** The most in one directive, and the most that a program's macros may make in all. */
  static final int MAX_COUNT = 1_000_000;

  private static final List<String> LONG_PUNCTUATORS =
      List.of("...", "##", "&&", "||", "<<", ">>", "<=", ">=", "==", "!=");

  /** Splits one line that holds no comments. */
  static List<Token> split(String line) {
    var tokens = new ArrayList<Token>();
    int previousEnd = 0;
    // Once a quote is found to be unclosed, so are the later ones of its kind.
    String quotes = "\"'";
    for (int at = 0; at < line.length(); ) {
      if (isBlank(line.charAt(at))) {
        at++;
      } else {
        if (tokens.size() == MAX_COUNT) {
          throw new LimitPassed("the tokens of this directive pass", MAX_COUNT);
        }
        boolean quoted = quotes.indexOf(line.charAt(at)) >= 0;
        int end = quoted ? literalEnd(line, at) : tokenEnd(line, at);
        if (quoted && end == at + 1) {
          quotes = quotes.replace(line.substring(at, end), "");
        }
        tokens.add(new Token(line.substring(at, end), at > previousEnd, false));
        at = end;
        previousEnd = end;
      }
    }
    return tokens;
  }

  /** The tokens as text, with one space wherever there was any between them. */
  static String join(List<Token> tokens) {
    var text = new StringBuilder();
    for (Token token : tokens) {
      text.append(token.spaced && !text.isEmpty() ? " " : "").append(token.text);
    }
    return text.toString();
  }

  static boolean isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == 0x0b;
  }

  static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || isDigit(c)
        || c == '_'
        || c == '$'
        || c > 0x7f;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static int wordEnd(String text, int from) {
    int end = from;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  boolean is(String expected) {
    return text.equals(expected);
  }

  /** How many tokens a text counts as beyond itself, so that long ones are not free to copy. */
  static int bulk(String text) {
    return text.length() / 16;
  }

  boolean isIdentifier() {
    return !text.isEmpty() && isWordPart(text.charAt(0)) && !isDigit(text.charAt(0));
  }

  boolean isQuoted(char quote) {
    return text.length() > 1 && text.charAt(0) == quote;
  }

  Token withSpace(boolean space) {
    return new Token(text, space, spent);
  }

  Token asSpent() {
    return new Token(text, spaced, true);
  }

  /** A quote that is never closed stands alone. */
  private static int literalEnd(String line, int start) {
    for (int i = start + 1; i < line.length(); i += line.charAt(i) == '\\' ? 2 : 1) {
      if (line.charAt(i) == line.charAt(start)) {
        return i + 1;
      }
    }
    return start + 1;
  }

  private static int tokenEnd(String line, int start) {
    char first = line.charAt(start);
    if (isDigit(first)) {
      int end = wordEnd(line, start);
      while (end < line.length() && continuesNumber(line.charAt(end - 1), line.charAt(end))) {
        end = wordEnd(line, end + 1);
      }
      return end;
    }
    if (isWordPart(first)) {
      return wordEnd(line, start);
    }

    for (String punctuator : LONG_PUNCTUATORS) {
      if (line.startsWith(punctuator, start)) {
        return start + punctuator.length();
      }
    }
    return start + 1;
  }

  private static boolean continuesNumber(char last, char next) {
    return next == '.' || ((next == '+' || next == '-') && "eEpP".indexOf(last) >= 0);
  }
}
