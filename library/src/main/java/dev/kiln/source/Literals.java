package dev.kiln.source;

import java.util.OptionalLong;

/** Java values as OpenCL C constants that mean exactly the same. */
final class Literals {
  private Literals() {}

  /** A negative value is bracketed; the least of a type has no literal, so it is a subtraction. */
  static String of(long value) {
    if (value == Long.MIN_VALUE || value == Integer.MIN_VALUE) {
      return "(" + (value + 1) + "-1)";
    }
    return value < 0 ? "(" + value + ")" : Long.toString(value);
  }

  static String of(float value) {
    if (Float.isNaN(value)) {
      return "NAN";
    }
    float size = Math.abs(value);
    return signed(value, Float.isInfinite(size) ? "INFINITY" : Float.toHexString(size) + "f");
  }

  static String of(double value) {
    if (Double.isNaN(value)) {
      return "((double)NAN)";
    }
    double size = Math.abs(value);
    return signed(value, Double.isInfinite(size) ? "((double)INFINITY)" : Double.toHexString(size));
  }

  static String quote(String text) {
    var out = new StringBuilder("\"");
    char previous = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || (c == '?' && previous == '?')) { // "??" opens a trigraph
        out.append('\\').append(c);
      } else if (c < ' ' || c == 0x7f) {
        out.append('\\').append(c >> 6).append((c >> 3) & 7).append(c & 7);
      } else {
        out.append(c);
      }
      previous = c;
    }
    return out.append('"').toString();
  }

  /** The content of a string literal that names a file or a macro. */
  static String unquote(String literal) {
    String content = literal.substring(1, literal.length() - 1);
    for (int i = content.indexOf('\\'); i >= 0; i = content.indexOf('\\', i + 2)) {
      if (i + 1 == content.length() || "btnfrs'\"\\01234567".indexOf(content.charAt(i + 1)) < 0) {
        return content; // It is no escape in Java.
      }
    }
    return content.translateEscapes();
  }

  /**
   * The value of some digits, or empty if they make none in 64 bits. The JDK's parsers would throw,
   * and deep among includes a stack trace costs more than all else that a directive does.
   */
  static OptionalLong unsigned(String text, int from, int to, int radix) {
    long value = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) < 0x80 ? Character.digit(text.charAt(i), radix) : -1;
      if (digit < 0 || Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, radix)) > 0) {
        return OptionalLong.empty();
      }
      value = value * radix + digit;
    }
    return from < to ? OptionalLong.of(value) : OptionalLong.empty();
  }

  private static String signed(double value, String size) {
    return Math.copySign(1, value) < 0 ? "(-" + size + ")" : size;
  }
}
