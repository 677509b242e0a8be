package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Keeps the JVM's signal handlers in place on Linux, where CPU drivers replace them.
 *
 * <p>The JVM implements null checks, safepoints and division by zero with signals, so a foreign
 * handler gives wrong results or a crash, even if it is in place for a millisecond. Three defences:
 *
 * <ol>
 *   <li>Drivers that can be told to install nothing are told so through the environment.
 *   <li>LLVM installs its handlers once per process. It is made to do that early, on a thread that
 *       may not change handlers ({@link NoHandlersThread}), and never tries again. Builds run on
 *       such a thread too, since AMD's compiler is opened only when first needed.
 *   <li>{@link #restore} puts back whatever was replaced all the same.
 * </ol>
 *
 * <p>PoCL needs a SIGFPE handler for its kernels, and gets Kiln's {@link DivisionHandler}.
 */
public final class SignalGuard {
  private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
  private static final int SIGFPE = 8;

  /** HUP, INT, QUIT, ILL, BUS, FPE, USR2, TERM and XFSZ, after SEGV, which is the most urgent. */
  private static final int[] SIGNALS = {11, 1, 2, 3, 4, 7, SIGFPE, 12, 15, 25};

  /** More than any C library's {@code struct sigaction}, which starts with the handler. */
  private static final int ACTION_BYTES = 256;

  private static final MemorySegment[] SAVED = new MemorySegment[SIGNALS.length];
  private static boolean armed;
  private static boolean forgivesDivision;

  private SignalGuard() {}

  /** Prepares for these driver libraries. Call it before any OpenCL function. */
  public static synchronized void protectAgainst(List<String> driverLibraries) {
    if (!LINUX) {
      return;
    }
    if (!armed) {
      for (int i = 0; i < SIGNALS.length; i++) {
        SAVED[i] = Arena.global().allocate(ACTION_BYTES, 8);
        Native.libc("sigaction", SIGNALS[i], 0, SAVED[i].address());
      }
      armed = true;
      ProcessEnvironment.setDefault("CL_DISABLE_STACK_TRACE", "1");
      ProcessEnvironment.setDefault("POCL_SIGFPE_HANDLER", "0");
    }
    List<MemorySegment> installers = new ArrayList<>();
    for (String name : driverLibraries) {
      SymbolLookup library = Loader.library(name).orElse(null);
      if (library == null) {
        continue;
      }
      MemorySegment installer = library.find("LLVMEnablePrettyStackTrace").orElse(null);
      if (installer != null) {
        installers.add(installer);
      }
    }
    if (!installers.isEmpty()) {
      disarm(installers);
    }
    restore();
  }

  /** Lets PoCL's kernels divide by zero from now on. The JVM's flags and mask stay. */
  public static synchronized void forgiveDivision() {
    if (!armed || forgivesDivision) {
      return;
    }
    forgivesDivision = true;
    for (int i = 0; i < SIGNALS.length; i++) {
      long handler = SIGNALS[i] == SIGFPE ? DivisionHandler.make(SAVED[i].get(JAVA_LONG, 0)) : 0;
      if (handler != 0) {
        SAVED[i].set(JAVA_LONG, 0, handler);
      }
    }
    restore();
  }

  /** Makes a driver call that may start its compiler, where that can install no handler. */
  public static long shield(LongSupplier call) {
    try {
      return LINUX ? NoHandlersThread.call(call) : call.getAsLong();
    } finally {
      restore();
    }
  }

  /** Under libjsig no system call is made, and LLVM's handler would join the chain instead. */
  private static void disarm(List<MemorySegment> installers) {
    var sigaction = MemorySegment.ofAddress(symbol("sigaction"));
    try (Arena arena = Arena.ofConfined()) {
      long chain = arena.allocate((long) ACTION_BYTES * SIGNALS.length, 8).address();
      for (int i = 0; i < SIGNALS.length; i++) {
        Native.call(sigaction, SIGNALS[i], 0, chain + (long) ACTION_BYTES * i);
      }
      NoHandlersThread.call(() -> {
        for (MemorySegment installer : installers) {
          Native.call(installer);
        }
        return 0;
      });
      for (int i = 0; i < SIGNALS.length; i++) {
        Native.call(sigaction, SIGNALS[i], chain + (long) ACTION_BYTES * i, 0);
      }
    }
  }

  /** Puts back the handlers that a driver replaced. */
  public static synchronized void restore() {
    if (!armed) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment current = arena.allocate(ACTION_BYTES, 8);
      for (int i = 0; i < SIGNALS.length; i++) {
        Native.libc("sigaction", SIGNALS[i], 0, current.address());
        if (current.get(JAVA_LONG, 0) != SAVED[i].get(JAVA_LONG, 0)) {
          Native.libc("sigaction", SIGNALS[i], SAVED[i].address(), 0);
        }
      }
    }
  }

  /** What a name means to a driver, for which preloaded libraries come first. */
  private static long symbol(String name) {
    try (Arena arena = Arena.ofConfined()) {
      return Native.libc("dlsym", 0, arena.allocateFrom(name).address());
    }
  }
}
