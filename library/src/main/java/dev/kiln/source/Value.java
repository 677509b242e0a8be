package dev.kiln.source;

import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A value in an {@code #if}: a 64-bit integer, or a formula of the driver's macros.
 *
 * @param formula null if the number is known
 */
record Value(long number, boolean unsigned, @Nullable String formula) {
  private static final int MAX_FORMULA = 4096;

  static Value of(boolean truth) {
    return new Value(truth ? 1 : 0, false, null);
  }

  static Value ofFormula(String formula) {
    return new Value(0, false, checked(formula));
  }

  /** The formula, unless it is too long to put to the driver. */
  static String checked(String formula) {
    if (formula.length() > MAX_FORMULA) {
      throw new Undecidable("the expression is too long");
    }
    return formula;
  }

  static Value ofLiteral(Token token) {
    if (token.isQuoted('\'')) {
      String text = token.text();
      boolean plain = text.length() == 3 && text.charAt(1) < 0x7f;
      return plain ? new Value(text.charAt(1), false, null) : ofFormula(text);
    }
    String text = token.text().toLowerCase(Locale.ROOT);
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == 'u' || text.charAt(end - 1) == 'l')) {
      end--;
    }
    int radix =
        text.startsWith("0x") ? 16 : text.startsWith("0b") ? 2 : text.startsWith("0") ? 8 : 10;
    OptionalLong number = Literals.unsigned(text, radix == 16 || radix == 2 ? 2 : 0, end, radix);
    if (number.isEmpty()) {
      throw new Undecidable("'" + token.text() + "' is not an integer");
    }
    return new Value(number.getAsLong(), number.getAsLong() < 0 || text.indexOf('u') >= 0, null);
  }

  /** The value as an operand for the driver. */
  String spelled() {
    if (formula != null) {
      return formula;
    }
    return unsigned ? Long.toUnsignedString(number) + "u" : Literals.of(number);
  }

  /** Applies {@code +}, {@code -} or {@code ~}. */
  Value apply(String operator) {
    if (formula != null) {
      return ofFormula("(" + operator + formula + ")");
    }
    long result = operator.equals("-") ? -number : operator.equals("~") ? ~number : number;
    return new Value(result, unsigned, null);
  }

  /** Applies a binary operator other than {@code &&} and {@code ||}. */
  Value apply(String operator, Value right) {
    if (formula != null || right.formula != null) {
      return ofFormula("(" + spelled() + " " + operator + " " + right.spelled() + ")");
    }
    long a = number;
    long b = right.number;
    boolean wide = unsigned || right.unsigned;
    int order = wide ? Long.compareUnsigned(a, b) : Long.compare(a, b);
    return switch (operator) {
      case "==" -> of(order == 0);
      case "!=" -> of(order != 0);
      case "<" -> of(order < 0);
      case ">" -> of(order > 0);
      case "<=" -> of(order <= 0);
      case ">=" -> of(order >= 0);
      case "<<", ">>" -> {
        if (b < 0 || b >= Long.SIZE) { // compilers differ
          yield ofFormula("(" + spelled() + operator + right.spelled() + ")");
        }
        long shifted = operator.equals("<<") ? a << b : unsigned ? a >>> b : a >> b;
        yield new Value(shifted, unsigned, null);
      }
      default -> new Value(arithmetic(operator, a, b, wide), wide, null);
    };
  }

  /** Division by zero is either never evaluated or the driver's to report, so any value will do. */
  private static long arithmetic(String operator, long a, long b, boolean unsigned) {
    return switch (operator) {
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "/" -> b == 0 ? 0 : unsigned ? Long.divideUnsigned(a, b) : a / b;
      case "%" -> b == 0 ? 0 : unsigned ? Long.remainderUnsigned(a, b) : a % b;
      case "&" -> a & b;
      case "|" -> a | b;
      default -> a ^ b;
    };
  }
}
