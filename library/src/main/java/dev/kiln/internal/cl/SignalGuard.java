package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the JVM's signal handlers in place on Linux, where CPU drivers replace them.
 *
 * <p>The JVM implements null checks, safepoints and division by zero with signals, so a foreign
 * handler gives wrong results or a crash, even if it is in place for a millisecond. Three defences:
 *
 * <ol>
 *   <li>Drivers that can be told to install nothing are told so through the environment.
 *   <li>LLVM installs its handlers once per process. It is made to do that early, on a thread that
 *       may not change handlers ({@link NoHandlersThread}), and never tries again.
 *   <li>{@link #restore} puts back whatever was replaced all the same.
 * </ol>
 *
 * <p>PoCL's SIGFPE handler lets a kernel survive an integer division by zero. It stays where Java's
 * own divisions still reach the JVM: under libjsig, which chains it behind the JVM's, and in the
 * PoCL versions that pass on the signals of threads other than their own.
 */
public final class SignalGuard {
  private static final int SIGFPE = 8;

  /** HUP, INT, QUIT, ILL, BUS, FPE, USR2, TERM and XFSZ, after SEGV, which is the most urgent. */
  private static final int[] SIGNALS = {11, 1, 2, 3, 4, 7, SIGFPE, 12, 15, 25};

  /** More than any C library's {@code struct sigaction}, which starts with the handler. */
  private static final int ACTION_BYTES = 256;

  private static final MemorySegment[] SAVED = new MemorySegment[SIGNALS.length];
  private static boolean armed;
  private static boolean poclKeepsSigfpe;

  private SignalGuard() {}

  /** Prepares for these driver libraries. Call it before any OpenCL function. */
  public static synchronized void protectAgainst(List<String> driverLibraries) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return;
    }
    if (!armed) {
      for (int i = 0; i < SIGNALS.length; i++) {
        SAVED[i] = Arena.global().allocate(ACTION_BYTES, 8);
        Native.libc("sigaction", SIGNALS[i], 0, SAVED[i].address());
      }
      armed = true;
      ProcessEnvironment.setDefault("CL_DISABLE_STACK_TRACE", "1");
    }
    List<MemorySegment> installers = new ArrayList<>();
    boolean pocl = false;
    boolean poclPassesOn = true;
    for (String name : driverLibraries) {
      SymbolLookup library = Loader.library(name).orElse(null);
      if (library == null) {
        continue;
      }
      MemorySegment installer = library.find("LLVMEnablePrettyStackTrace").orElse(null);
      if (installer != null) {
        installers.add(installer);
      }
      if (name.contains("pocl") || library.find("POclIcdGetPlatformIDsKHR").isPresent()) {
        pocl = true;
        // Without the installer, it would pass them on to LLVM's handler, not the JVM's.
        poclPassesOn &=
            installer != null && library.find("pocl_ignore_sigfpe_for_thread").isPresent();
      }
    }
    if (!installers.isEmpty()) {
      disarm(installers);
    }
    restore();
    poclKeepsSigfpe = pocl && poclPassesOn;
    if (!poclKeepsSigfpe && !libjsigIsLoaded()) {
      ProcessEnvironment.setDefault("POCL_SIGFPE_HANDLER", "0");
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
      NoHandlersThread.call(installers);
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
        if (SIGNALS[i] == SIGFPE && poclKeepsSigfpe) {
          continue;
        }
        Native.libc("sigaction", SIGNALS[i], 0, current.address());
        if (current.get(JAVA_LONG, 0) != SAVED[i].get(JAVA_LONG, 0)) {
          Native.libc("sigaction", SIGNALS[i], SAVED[i].address(), 0);
        }
      }
    }
  }

  // The JVM uses libjsig only if it was there at start-up, which is when LD_PRELOAD puts it there.
  private static boolean libjsigIsLoaded() {
    return symbol("JVM_get_signal_action") != 0;
  }

  /** What a name means to a driver, for which preloaded libraries come first. */
  private static long symbol(String name) {
    try (Arena arena = Arena.ofConfined()) {
      return Native.libc("dlsym", 0, arena.allocateFrom(name).address());
    }
  }
}
