package dev.kiln;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern for devices, to {@linkplain Devices#deny deny} or {@linkplain Devices#allow allow} them
 * by operating system, platform vendor, device name and driver version. There are two notations:
 *
 * <ul>
 *   <li>{@code vendor=nvidia,driver=470.*}: any of {@code os}, {@code vendor}, {@code device} and
 *       {@code driver}. Letter case is ignored. A value matches any part of the text, unless it has
 *       a {@code *}, which stands for anything: then it must match the whole.
 *   <li>{@code Linux//NVIDIA Corporation//470\..*}: LibreOffice's five fields. The system is a
 *       literal, its version is ignored, and the rest are regular expressions for the whole text.
 *       An empty field matches anything, and {@code %}, {@code /} and {@code ;} are
 *       percent-escaped.
 * </ul>
 */
public final class DeviceRule {
  private static final List<String> FIELDS = List.of("os", "vendor", "device", "driver");
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_STEPS = 10_000_000;

  private record Condition(int field, Predicate<String> test) {}

  /** A text that ends a regular expression's search once that has looked at it too often. */
  private static final class Metered implements CharSequence {
    private final String rule;
    private final String text;
    private int steps;

    Metered(String rule, String text) {
      this.rule = rule;
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MAX_STEPS) {
        throw bad(rule, "matching \"" + text + "\" passes the limit of " + MAX_STEPS + " steps");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private final String text;
  private final List<Condition> conditions;

  private DeviceRule(String text, List<Condition> conditions) {
    this.text = text;
    this.conditions = conditions;
  }

  /**
   * Reads one rule in either notation.
   *
   * @throws IllegalArgumentException if it is in neither, or longer than 4,096 characters
   */
  public static DeviceRule parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a rule has " + text.length() + " characters, but the limit is " + MAX_LENGTH);
    }
    int equals = text.indexOf('=');
    int slash = text.indexOf('/');
    boolean named = equals >= 0 && (slash < 0 || equals < slash);
    return new DeviceRule(text, named ? namedFields(text) : fiveFields(text));
  }

  /**
   * Whether the rule describes this device on this operating system.
   *
   * @throws IllegalArgumentException if a regular expression backtracks beyond all use
   */
  public boolean matches(Device device) {
    return matches(
        System.getProperty("os.name"),
        device.platform().vendor(),
        device.capabilities().name(),
        device.capabilities().driverVersion());
  }

  boolean matches(String os, String vendor, String device, String driver) {
    List<String> texts = List.of(os, vendor, device, driver);
    for (Condition condition : conditions) {
      if (!condition.test().test(texts.get(condition.field()))) {
        return false;
      }
    }
    return true;
  }

  /** The rule as it was written. */
  @Override
  public String toString() {
    return text;
  }

  private static List<Condition> namedFields(String text) {
    List<Condition> conditions = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      String[] sides = part.split("=", 2);
      int field = FIELDS.indexOf(folded(sides[0]));
      if (field < 0 || sides.length < 2 || sides[1].isBlank()) {
        throw bad(text, "\"" + part + "\" is not NAME=VALUE with a NAME out of " + FIELDS);
      }
      String value = folded(sides[1]);
      String[] pieces = (value.contains("*") ? value : "*" + value + "*").split("\\*", -1);
      conditions.add(new Condition(field, actual -> fits(pieces, folded(actual))));
    }
    return conditions;
  }

  /** Whether the text is these pieces in order, with anything between them. */
  private static boolean fits(String[] pieces, String text) {
    int at = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
    for (int i = 1; at >= 0 && i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], at);
      at = found < 0 ? -1 : found + pieces[i].length();
    }
    return at >= 0 && text.substring(at).endsWith(pieces[pieces.length - 1]);
  }

  private static List<Condition> fiveFields(String text) {
    String[] fields = text.split("/", -1);
    if (fields.length != 5) {
      throw bad(text, "write it as device=NAME, or as OS/OS VERSION/VENDOR/DEVICE/DRIVER");
    }
    List<Condition> conditions = new ArrayList<>();
    if (!fields[0].isEmpty()) {
      String system = folded(unescaped(text, fields[0]));
      if (!List.of("windows", "linux", "os x").contains(system)) {
        throw bad(text, "the system must be Windows, Linux or OS X");
      }
      conditions.add(new Condition(0, actual -> folded(actual).contains(system)));
    }
    for (int i = 2; i < fields.length; i++) {
      try {
        if (!fields[i].isEmpty()) {
          var pattern = Pattern.compile(unescaped(text, fields[i]));
          conditions.add(
              new Condition(i - 1, actual -> pattern.matcher(new Metered(text, actual)).matches()));
        }
      } catch (PatternSyntaxException e) {
        throw bad(text, e.getDescription() + " in the regular expression " + e.getPattern());
      }
    }
    return conditions;
  }

  private static String unescaped(String rule, String field) {
    try {
      return URLDecoder.decode(field.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw bad(rule, "a % must be followed by two hexadecimal digits");
    }
  }

  private static String folded(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  private static IllegalArgumentException bad(String rule, String why) {
    return new IllegalArgumentException("cannot read the rule \"" + rule + "\": " + why);
  }
}
