package dev.kiln.parallel.code;

/**
 * Makes a captured value a constant of the translation, so that each value gets its own kernel. All
 * the captured numbers that an argument follows from are pinned with it.
 */
public final class Pinned {
  private Pinned() {}

  public static int of(int value) {
    return value;
  }

  public static boolean of(boolean value) {
    return value;
  }
}
