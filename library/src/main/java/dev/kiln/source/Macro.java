package dev.kiln.source;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A macro's definition.
 *
 * @param parameters null unless it is called like a function
 * @param variadic whether the last parameter takes all remaining arguments
 */
record Macro(@Nullable List<String> parameters, boolean variadic, List<Token> body) {
  /** A macro without parameters that stands for {@code text}. */
  static Macro constant(String text) {
    return new Macro(null, false, Token.split(text));
  }

  /** Parses what follows {@code #define}, or returns null if it is malformed. */
  static @Nullable Macro parse(String definition) {
    List<Token> tokens = Token.split(definition);
    if (tokens.isEmpty() || !tokens.getFirst().isIdentifier()) {
      return null;
    }
    if (tokens.size() == 1 || !tokens.get(1).is("(") || tokens.get(1).spaced()) {
      return new Macro(null, false, tokens.subList(1, tokens.size()));
    }
    var parameters = new ArrayList<String>();
    boolean variadic = false;
    boolean afterName = false;
    for (int i = 2; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is(")") && (afterName || parameters.isEmpty())) {
        return new Macro(parameters, variadic, tokens.subList(i + 1, tokens.size()));
      } else if (token.is("...") && !variadic) {
        variadic = true;
        if (!afterName) {
          parameters.add("__VA_ARGS__");
        }
      } else if (token.isIdentifier() && !afterName) {
        parameters.add(token.text());
      } else if (!token.is(",") || !afterName || variadic) {
        return null;
      }
      afterName = !token.is(",");
    }
    return null;
  }

  /** Checks that a user's define makes exactly one directive, and returns the macro's bare name. */
  static String checkDefine(String name, String replacement) {
    Macro head = name.length() > Token.MAX_COUNT ? null : parse(name);
    if (head == null || !head.body.isEmpty() || Token.isBlank(name.charAt(0))) {
      throw new SourceException(
          "'" + name + "' is not a macro name such as SIZE or, with parameters, SQUARE(x)");
    }
    // The driver gets a space for NUL, and reads the trigraph as a backslash.
    String seen = replacement.replace('\0', ' ').stripTrailing();
    if (replacement.indexOf('\n') >= 0
        || replacement.indexOf('\r') >= 0
        || seen.endsWith("\\")
        || seen.endsWith("??/")) {
      throw new SourceException(
          "The value of " + name + " holds a line break or ends in a backslash: " + replacement);
    }
    if (replacement.contains("/*")) {
      var _ = new Scanner("The value of " + name, replacement + "\n"); // refuses one left open
    }
    return name.substring(0, Token.wordEnd(name, 0));
  }
}
