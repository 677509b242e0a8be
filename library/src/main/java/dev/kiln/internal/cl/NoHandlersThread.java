package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.threads.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Calls C functions on a throwaway thread for which Linux refuses {@code sigaction}.
 *
 * <p>The refusal is a seccomp filter, which binds only the thread that sets it and ends with it.
 * Where no filter can be set the calls take effect, and the caller must undo them.
 */
final class NoHandlersThread {
  private static final int PR_SET_SECCOMP = 22;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SECCOMP_MODE_FILTER = 2;
  private static final int REFUSE_WITH_EPERM = 0x0005_0001;
  private static final int ALLOW = 0x7fff_0000;

  private NoHandlersThread() {}

  static void call(List<MemorySegment> functions) {
    Threads.callOnLargeStack(
        "signal-guard",
        () -> {
          refuseSigaction();
          for (MemorySegment function : functions) {
            Native.call(function);
          }
          return functions;
        });
  }

  private static void refuseSigaction() {
    int systemCall =
        switch (System.getProperty("os.arch")) {
          case "amd64" -> 13;
          case "aarch64", "riscv64" -> 134;
          default -> -1;
        };
    if (systemCall < 0) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      long[] filter = {
        instruction(0x20, 0, 0), // Load the system call's number.
        instruction(0x15, 1, systemCall), // Skip one unless it is rt_sigaction.
        instruction(0x06, 0, REFUSE_WITH_EPERM),
        instruction(0x06, 0, ALLOW)
      };
      MemorySegment program =
          arena.allocateFrom(
              JAVA_LONG, filter.length, arena.allocateFrom(JAVA_LONG, filter).address());
      Native.libc("prctl", PR_SET_NO_NEW_PRIVS, 1);
      Native.libc("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address());
    }
  }

  /** A little-endian {@code struct sock_filter}. */
  private static long instruction(int code, int skipIfFalse, int operand) {
    return code | (long) skipIfFalse << 24 | (long) operand << 32;
  }
}
