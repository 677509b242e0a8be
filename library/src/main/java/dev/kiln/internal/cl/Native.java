package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls C functions whose parameters are all integers or pointers.
 *
 * <p>Every 64-bit calling convention gives such a parameter a whole register or stack slot, and
 * lets the caller pass more of them than the function reads. (Apple's packs the stack, but in
 * OpenCL a 32-bit parameter there is always followed by a pointer.) So one signature of {@code
 * long}s serves all of OpenCL, and a program links one stub at start-up instead of fifty. A
 * function that returns 32 bits leaves the upper half undefined: cast the result.
 */
public final class Native {
  /** All of the address space, for memory whose lifetime Kiln manages itself. */
  public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final int MOST_ARGUMENTS = 14;
  private static final long HUGE_PAGE = 2 << 20;
  private static final int MADV_HUGEPAGE = 14;

  /** A look-up takes the dynamic linker's lock, which a driver that is loading holds for long. */
  private static final Map<String, MemorySegment> LIBC = new ConcurrentHashMap<>();

  private Native() {}

  private static final class Downcall {
    static final MethodHandle HANDLE = link();

    private static MethodHandle link() {
      var parameters = new MemoryLayout[MOST_ARGUMENTS];
      Arrays.fill(parameters, JAVA_LONG);
      return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, parameters));
    }
  }

  /** Links the call, which takes the JDK longer than all the rest of a start. */
  public static void linkCall() {
    var _ = Downcall.HANDLE;
  }

  /**
   * Lets {@link #linkCall} go on while this thread opens a driver, which locks the dynamic linker
   * for tens of ms. The JDK would need that for the native methods of these classes.
   */
  public static void bindJdkNatives() {
    try {
      Class.forName("jdk.internal.misc.PreviewFeatures");
      Class.forName("jdk.internal.vm.ForeignLinkerSupport");
      Class.forName("jdk.internal.foreign.abi.NativeEntryPoint");
    } catch (ClassNotFoundException anotherJdk) {
      // Then the other thread may have to wait.
    }
  }

  /** Links the look-ups and memory accesses that every program needs, without the call. */
  public static void linkAccesses() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocateFrom(JAVA_LONG, 0, 0);
      words.set(JAVA_LONG, 0, words.get(JAVA_LONG, Long.BYTES));
      words.set(JAVA_INT, 0, words.get(JAVA_INT, Long.BYTES));
      var _ = arena.allocateFrom("").toArray(JAVA_BYTE);
      var _ = words.toArray(JAVA_LONG);
    }
    var _ = Linker.nativeLinker().defaultLookup().find("sigaction");
  }

  /** Calls with up to nine arguments, and allocates nothing. */
  static long call9(
      MemorySegment function,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i) {
    try {
      return (long)
          Downcall.HANDLE.invokeExact(function, a, b, c, d, e, f, g, h, i, 0L, 0L, 0L, 0L, 0L);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Calls with up to 14 arguments, for paths where an array does not matter. */
  static long call(MemorySegment function, long... arguments) {
    long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
    try {
      return (long)
          Downcall.HANDLE.invokeExact(
              function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
              a[12], a[13]);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Memory that any thread may free, without the pause that closing a shared arena costs. */
  public static long allocate(long bytes) {
    long address = libc("calloc", bytes, 1);
    if (address == 0) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes of native memory");
    }
    return address;
  }

  /**
   * Asks Linux for huge pages in untouched memory, which many systems give only when asked. They
   * make the first touch faster.
   */
  public static void preferHugePages(long address, long bytes) {
    long start = Math.ceilDiv(address, HUGE_PAGE) * HUGE_PAGE;
    long end = (address + bytes) / HUGE_PAGE * HUGE_PAGE;
    if (end > start && System.getProperty("os.name").equals("Linux")) {
      libc("madvise", start, end - start, MADV_HUGEPAGE);
    }
  }

  /** Frees what {@link #allocate} returned. */
  public static void free(long address) {
    libc("free", address);
  }

  /**
   * Empties C's output buffers, where several drivers leave printed text until the process ends.
   */
  public static void flushOutput() {
    libc("fflush", 0);
  }

  /** Calls a function of the C library. */
  static long libc(String name, long... arguments) {
    MemorySegment function = LIBC.get(name);
    if (function == null) {
      function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
      LIBC.put(name, function);
    }
    return call(function, arguments);
  }

  private static RuntimeException unchecked(Throwable t) {
    if (t instanceof Error error) {
      throw error;
    }
    return t instanceof RuntimeException e ? e : new IllegalStateException(t);
  }
}
