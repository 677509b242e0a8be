package dev.kiln.source;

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
    try {
      return content.translateEscapes();
    } catch (IllegalArgumentException notAnEscapeInJava) {
      return content;
    }
  }

  private static String signed(double value, String size) {
    return Math.copySign(1, value) < 0 ? "(-" + size + ")" : size;
  }
}
