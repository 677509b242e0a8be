package dev.kiln.cli.frames;

/** Orders names as people do: frame2 before frame10, whatever the letter case. */
final class NaturalOrder {
  private NaturalOrder() {}

  /** Names that differ only in case or leading zeros fall back on plain order, so it is total. */
  static int compare(String a, String b) {
    int i = 0;
    int j = 0;
    while (i < a.length() && j < b.length()) {
      int order;
      if (isDigit(a, i) && isDigit(b, j)) {
        String x = numberAt(a, i);
        String y = numberAt(b, j);
        order = x.length() == y.length() ? x.compareTo(y) : x.length() - y.length();
        i = endOfNumber(a, i);
        j = endOfNumber(b, j);
      } else {
        order = Character.toLowerCase(a.charAt(i++)) - Character.toLowerCase(b.charAt(j++));
      }
      if (order != 0) {
        return order;
      }
    }
    int order = (a.length() - i) - (b.length() - j);
    return order != 0 ? order : a.compareTo(b);
  }

  private static String numberAt(String name, int start) {
    int end = endOfNumber(name, start);
    while (start < end && name.charAt(start) == '0') {
      start++;
    }
    return name.substring(start, end);
  }

  private static int endOfNumber(String name, int at) {
    while (at < name.length() && isDigit(name, at)) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(String name, int at) {
    return name.charAt(at) >= '0' && name.charAt(at) <= '9';
  }
}
