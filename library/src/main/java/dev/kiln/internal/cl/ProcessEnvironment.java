package dev.kiln.internal.cl;

import java.lang.foreign.Arena;

/** The environment as drivers and child processes see it, which Java itself cannot change. */
public final class ProcessEnvironment {
  private ProcessEnvironment() {}

  /** Sets a variable. Not for Windows. */
  public static void set(String name, String value) {
    setenv(name, value, 1);
  }

  /** Sets a variable unless it has a value. Not for Windows. */
  public static void setDefault(String name, String value) {
    setenv(name, value, 0);
  }

  /** Undoes the Khronos loader's cutting up of its list, which leaves children the first driver. */
  public static void repairDriverList() {
    String drivers = System.getenv("OCL_ICD_FILENAMES");
    if (drivers != null
        && drivers.contains(":")
        && !System.getProperty("os.name").startsWith("Windows")) {
      set("OCL_ICD_FILENAMES", drivers);
    }
  }

  /** Removes a variable. Not for Windows. */
  public static void unset(String name) {
    try (Arena arena = Arena.ofConfined()) {
      Native.libc("unsetenv", arena.allocateFrom(name).address());
    }
  }

  private static void setenv(String name, String value, int overwrite) {
    try (Arena arena = Arena.ofConfined()) {
      Native.libc(
          "setenv",
          arena.allocateFrom(name).address(),
          arena.allocateFrom(value).address(),
          overwrite);
    }
  }
}
