package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;

/** Prepares a process that is expected to crash or hang. */
public final class Disposable {
  private static final int RLIMIT_CORE = 4;
  private static final int PR_SET_PDEATHSIG = 1;
  private static final int SIGKILL = 9;

  private Disposable() {}

  /** Has this process leave no core file and, on Linux, die with the thread that started it. */
  public static void makeThisProcess() {
    String os = System.getProperty("os.name");
    if (os.startsWith("Windows")) {
      return;
    }
    boolean linux = os.equals("Linux");
    try (Arena arena = Arena.ofConfined()) {
      // To Linux a limit of one byte also means that no core is piped to a crash reporter.
      long limit = linux ? 1 : 0;
      Native.libc("setrlimit", RLIMIT_CORE, arena.allocateFrom(JAVA_LONG, limit, limit).address());
    }
    if (linux) {
      // A JVM cannot halt itself while a driver hangs with the dynamic linker's lock held.
      Native.libc("prctl", PR_SET_PDEATHSIG, SIGKILL);
    }
  }
}
