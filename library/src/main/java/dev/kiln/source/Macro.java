package dev.kiln.source;

final class Macro {
  private Macro() {}

  static String checkDefine(String name, String unusedReplacement) {
    return name;
  }
}
