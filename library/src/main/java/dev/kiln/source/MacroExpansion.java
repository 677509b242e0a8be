package dev.kiln.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** C's macro replacement, for the operand of one directive in one {@link Case}. */
final class MacroExpansion {
  private static final int MAX_DEPTH = 200;

  /** Starts the text of a token that marks where a macro's replacement ends. */
  private static final String END = "\n";

  private final Case scope;
  private final Set<String> active = new HashSet<>();
  private int depth;

  private MacroExpansion(Case scope) {
    this.scope = scope;
  }

  /** Expands all but the operands of {@code defined} and {@code __has_include(<...>)}. */
  static List<Token> expand(String operand, Case scope) {
    scope.spend(Token.bulk(operand));
    return new MacroExpansion(scope).expand(Token.split(operand));
  }

  private List<Token> expand(List<Token> input) {
    if (++depth > MAX_DEPTH) {
      throw new LimitPassed("the nesting of macro arguments passes", MAX_DEPTH);
    }
    scope.spend(input.size());
    var pending = new ArrayDeque<>(input);
    var out = new ArrayList<Token>();
    boolean owedSpace = false;
    for (Token next = take(pending); next != null; next = take(pending)) {
      Token token = owedSpace ? next.withSpace(true) : next;
      boolean open = token.isIdentifier() && !token.spent() && !isOperand(out);
      Macro macro = open ? scope.macro(token.text()) : null;
      if (macro == null || (macro.parameters() != null && !isNext(pending, "("))) {
        out.add(token);
        owedSpace = false;
        if (token.is("<") && followsOperator(out, 2, "__has_include")) {
          while (!pending.isEmpty() && !out.getLast().is(">")) {
            out.add(require(pending));
          }
        }
        continue;
      }
      List<Token> replacement = substitute(macro, collectArguments(token, macro, pending));
      active.add(token.text());
      pending.push(new Token(END + token.text(), false, true));
      for (int i = replacement.size() - 1; i >= 0; i--) {
        pending.push(i == 0 ? replacement.get(i).withSpace(false) : replacement.get(i));
      }
      owedSpace = token.spaced();
    }
    depth--;
    return out;
  }

  private boolean isOperand(List<Token> out) {
    int last = out.size() - (!out.isEmpty() && out.getLast().is("(") ? 2 : 1);
    return depth == 1 && last >= 0 && out.get(last).is("defined");
  }

  private static boolean followsOperator(List<Token> out, int distance, String prefix) {
    return out.size() > distance && out.get(out.size() - 1 - distance).text().startsWith(prefix);
  }

  private boolean isNext(Deque<Token> pending, String text) {
    leaveFinishedMacros(pending);
    return !pending.isEmpty() && pending.getFirst().is(text);
  }

  private void leaveFinishedMacros(Deque<Token> pending) {
    while (!pending.isEmpty() && pending.getFirst().text().startsWith(END)) {
      active.remove(pending.pop().text().substring(END.length()));
    }
  }

  private @Nullable Token take(Deque<Token> pending) {
    leaveFinishedMacros(pending);
    Token token = pending.poll();
    return token != null && active.contains(token.text()) ? token.asSpent() : token;
  }

  private Token require(Deque<Token> pending) {
    Token token = take(pending);
    if (token == null) {
      throw new Undecidable("a closing bracket is missing");
    }
    return token;
  }

  private List<List<Token>> collectArguments(Token name, Macro macro, Deque<Token> pending) {
    var arguments = new ArrayList<List<Token>>();
    if (macro.parameters() == null) {
      return arguments;
    }
    int wanted = macro.parameters().size();
    pending.pop();
    arguments.add(new ArrayList<>());
    int nesting = 0;
    for (Token token = require(pending); nesting > 0 || !token.is(")"); token = require(pending)) {
      nesting += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (nesting == 0 && token.is(",") && !(macro.variadic() && arguments.size() == wanted)) {
        arguments.add(new ArrayList<>());
      } else {
        arguments.getLast().add(token);
      }
    }
    if (macro.variadic() && arguments.size() == wanted - 1) {
      arguments.add(List.of());
    }
    boolean noneGiven = arguments.size() == 1 && arguments.getFirst().isEmpty();
    if (arguments.size() != wanted && !(wanted == 0 && noneGiven)) {
      throw new Undecidable(
          name.text() + " takes " + wanted + " arguments, not " + arguments.size());
    }
    return arguments;
  }

  /** An empty argument is a token with no text until pasting is done. */
  private List<Token> substitute(Macro macro, List<List<Token>> arguments) {
    List<String> parameters = macro.parameters() == null ? List.of() : macro.parameters();
    var positions = new HashMap<String, Integer>();
    for (int i = 0; i < parameters.size(); i++) {
      positions.putIfAbsent(parameters.get(i), i);
    }
    List<Token> body =
        macro.variadic() ? resolveOptional(macro, arguments.getLast()) : macro.body();
    var out = new ArrayList<Token>();
    boolean pasting = false;
    for (int i = 0; i < body.size(); i++) {
      Token token = body.get(i);
      if (token.is("##") && !out.isEmpty()) {
        pasting = true;
        continue;
      }
      String following = i + 1 < body.size() ? body.get(i + 1).text() : "";
      int index = positions.getOrDefault(token.text(), -1);
      List<Token> piece = List.of(token);
      if (token.is("#") && positions.containsKey(following)) {
        piece = List.of(stringize(arguments.get(positions.get(following))));
        i++;
      } else if (index >= 0) {
        List<Token> argument = arguments.get(index);
        piece = pasting || following.equals("##") ? argument : expand(argument);
        if (pasting
            && macro.variadic()
            && index == parameters.size() - 1
            && out.getLast().is(",")) {
          pasting = false; // GNU's ", ## __VA_ARGS__" only drops the comma before nothing
          if (piece.isEmpty()) {
            out.removeLast();
          }
        }
      }
      Token head = piece.isEmpty() ? new Token("", false, false) : piece.getFirst();
      for (Token made : piece) {
        scope.spend(1 + Token.bulk(made.text()));
      }
      scope.spend(pasting ? Token.bulk(out.getLast().text()) : 0);
      out.add(pasting ? paste(out.removeLast(), head) : head.withSpace(token.spaced()));
      out.addAll(piece.subList(Math.min(1, piece.size()), piece.size()));

      pasting = false;
    }
    return withoutEmpty(out);
  }

  private List<Token> resolveOptional(Macro macro, List<Token> rest) {
    var body = new ArrayList<Token>();
    int nesting = -1;
    boolean keep = true;
    for (Token token : macro.body()) {
      if (token.is("__VA_OPT__")) {
        nesting = 0;
        keep = !expand(rest).isEmpty();
        if (!keep || body.isEmpty() || !body.getLast().is("##")) {
          body.add(new Token("", token.spaced(), false));
        }
      } else if (nesting == 1 && token.is(")")) {
        nesting = -1;
        keep = true;
      } else {
        if (keep && nesting != 0) {
          body.add(token);
        }
        nesting += nesting < 0 ? 0 : token.is("(") ? 1 : token.is(")") ? -1 : 0;
      }
    }
    return body;
  }

  private static List<Token> withoutEmpty(List<Token> tokens) {
    var kept = new ArrayList<Token>();
    boolean owedSpace = false;
    for (Token token : tokens) {
      if (!token.is("")) {
        kept.add(owedSpace ? token.withSpace(true) : token);
      }
      owedSpace = token.is("") && (owedSpace || token.spaced());
    }
    return kept;
  }

  private static Token paste(Token left, Token right) {
    return new Token(left.text() + right.text(), left.spaced(), false);
  }

  private static Token stringize(List<Token> tokens) {
    var escaped = new ArrayList<Token>();
    for (Token token : tokens) {
      String text = token.text();
      if (token.isQuoted('"') || token.isQuoted('\'')) {
        text = text.replace("\\", "\\\\").replace("\"", "\\\"");
      }
      escaped.add(new Token(text, token.spaced(), false));
    }
    return new Token('"' + Token.join(escaped) + '"', false, false);
  }
}
