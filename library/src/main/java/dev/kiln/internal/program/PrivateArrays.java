package dev.kiln.internal.program;

import dev.kiln.Type;
import dev.kiln.internal.program.Declarations.Declared;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Estimates from a program's text the private memory that a kernel declares, itself and in all that
 * it calls. Of a macro's several definitions the largest counts; so does the largest term of a
 * length that is not plain arithmetic.
 */
public final class PrivateArrays {
  private static final Set<String> NOT_PRIVATE =
      Set.of("return", "else", "do", "static", "local", "__local", "constant", "__constant");
  private static final List<List<String>> OPERATORS =
      List.of(List.of("<<", ">>"), List.of("+", "-"), List.of("*", "/"));
  private static final String DEFINE = "#\\s*define\\s+(\\w+)(?:\\([^)]*\\))?(.*)";

  /** It bounds the work on a text whose macros or types branch without end. */
  private static final int MAX_STEPS = 100_000;

  private final List<String> tokens;
  private final Declarations declarations;
  private final Map<String, List<String>> macros = new HashMap<>();
  private int steps;

  private PrivateArrays(String text) {
    tokens = Tokens.of(text);
    declarations = new Declarations(tokens);
    Matcher define = Pattern.compile(DEFINE).matcher("");
    for (String token : tokens) {
      if (Tokens.isDirective(token) && define.reset(token).matches()) {
        macros.putIfAbsent(define.group(1), new ArrayList<>());
        macros.get(define.group(1)).add(define.group(2));
      }
    }
  }

  /** The bytes for one work-item. */
  public static long bytes(String text, String kernel) {
    return mayDeclareArray(text) ? (long) new PrivateArrays(text).reachedFrom(kernel) : 0;
  }

  /** A quick look for a bracket after two words, or after a comma and a word. */
  private static boolean mayDeclareArray(String text) {
    for (int at = text.indexOf('['); at >= 0; at = text.indexOf('[', at + 1)) {
      int i = skipSpace(text, at - 1);
      while (i >= 0 && Character.isJavaIdentifierPart(text.charAt(i))) {
        i--;
      }
      i = skipSpace(text, i);
      if (i >= 0
          && (Character.isJavaIdentifierPart(text.charAt(i))
              || ",}\\".indexOf(text.charAt(i)) >= 0)) {
        return true;
      }
    }
    return false;
  }

  private static int skipSpace(String text, int backFrom) {
    int i = backFrom;
    while (i >= 0 && Character.isWhitespace(text.charAt(i))) {
      i--;
    }
    return i;
  }

  private double reachedFrom(String kernel) {
    double bytes = 0;
    Set<String> reached = new HashSet<>(List.of(kernel));
    for (var next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
      String name = next.poll();
      List<List<String>> bodies = definitionsOf(name);
      bodies.add(declarations.functions.getOrDefault(name, List.of()));
      double most = 0;
      for (List<String> body : bodies) {
        most = Math.max(most, declaredIn(body));
        for (String token : body) {
          if (reached.add(token)) {
            next.add(token);
          }
        }
      }
      bytes += most;
    }
    return bytes;
  }

  private List<List<String>> definitionsOf(String macro) {
    List<List<String>> all = new ArrayList<>();
    for (String text : macros.getOrDefault(macro, List.of())) {
      all.add(Tokens.of(text));
    }
    return all;
  }

  private double declaredIn(List<String> body) {
    double bytes = 0;
    for (int start = 0, end; start + 1 < body.size(); start = end + 1) {
      boolean declares =
          Tokens.isName(body.get(start))
              && (Tokens.isName(body.get(start + 1)) || body.get(start).equals("struct"))
              && !Set.of("else", "do").contains(body.get(start));
      // A declaration keeps its braces, where they end any other statement.
      end = start;
      while (end < body.size()
          && !body.get(end).equals(";")
          && (declares || !(body.get(end).equals("{") || body.get(end).equals("}")))) {
        end = declares ? Tokens.closing(body, end) + 1 : end + 1;
      }
      List<String> statement = body.subList(start, Math.min(end, body.size()));
      if (declares && Collections.disjoint(statement, NOT_PRIVATE)) {
        for (Declared variable : declarations.read(statement)) {
          bytes += sizeOf(variable, 0);
        }
      }
    }
    return bytes;
  }

  private double sizeOf(Declared written, int depth) {
    if (isLost(depth)) {
      return 0;
    }
    Declared variable = declarations.resolve(written);
    Type<?> plain = Type.named(variable.base()).orElse(Type.INT);
    double bytes = 0;
    for (Declared member : declarations.membersOf(variable)) {
      double size = sizeOf(member, depth + 1);
      bytes = variable.base().startsWith("union") ? Math.max(bytes, size) : bytes + size;
    }
    for (List<String> type : definitionsOf(variable.base())) {
      if (!type.isEmpty()) {
        bytes =
            Math.max(bytes, sizeOf(new Declared("", type.getLast(), List.of(), false), depth + 1));
      }
    }
    bytes = variable.pointer() ? Long.BYTES : bytes > 0 ? bytes : plain.byteSize();
    for (List<String> length : variable.lengths()) {
      bytes *= Math.max(1, valueOf(length, depth + 1));
    }
    return bytes;
  }

  private double valueOf(List<String> expression, int depth) {
    if (expression.isEmpty() || isLost(depth)) {
      return 1;
    }
    for (List<String> level : OPERATORS) {
      int last = -1;
      for (int i = 0; i < expression.size(); i = Tokens.closing(expression, i) + 1) {
        last = i > 0 && level.contains(expression.get(i)) ? i : last;
      }
      if (last > 0) {
        double a = valueOf(expression.subList(0, last), depth + 1);
        double b = valueOf(expression.subList(last + 1, expression.size()), depth + 1);
        return switch (expression.get(last)) {
          case "<<" -> Math.scalb(a, (int) b);
          case ">>" -> Math.scalb(a, (int) -b);
          case "+" -> a + b;
          case "-" -> a - b;
          case "*" -> a * b;
          default -> a / Math.max(1, b);
        };
      }
    }
    if (expression.size() == 1) {
      return valueOf(expression.getFirst(), depth);
    }
    if (expression.getFirst().equals("sizeof")) {
      return sizeOf(
          new Declared("", expression.get(expression.size() - 2), List.of(), false), depth);
    }
    double most = 0;
    for (int i = 0; i < expression.size(); i++) {
      int end = Tokens.closing(expression, i);
      for (List<String> part :
          Tokens.split(
              end > i ? expression.subList(i + 1, end) : expression.subList(i, i + 1), ",")) {
        most = Math.max(most, valueOf(part, depth + 1));
      }
      i = end;
    }
    return most;
  }

  private double valueOf(String word, int depth) {
    if (!Tokens.isName(word)) {
      try {
        return Long.decode(word.replaceAll("[uUlL]+$", ""));
      } catch (NumberFormatException notWhole) {
        return 1;
      }
    }
    List<List<String>> definitions = definitionsOf(word);
    int at = Collections.indexOfSubList(tokens, List.of(word, "="));
    if (definitions.isEmpty() && at >= 0) { // An enumerator, or a constant.
      int end = at + 2;
      while (end < tokens.size() && !Set.of(",", ";", "}").contains(tokens.get(end))) {
        end++;
      }
      definitions.add(tokens.subList(at + 2, end));
    }
    double most = definitions.isEmpty() ? 1 : 0;
    for (List<String> definition : definitions) {
      most = Math.max(most, valueOf(definition, depth + 1));
    }
    return most;
  }

  private boolean isLost(int depth) {
    return depth > Declarations.MAX_DEPTH || ++steps > MAX_STEPS;
  }
}
