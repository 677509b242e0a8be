package dev.kiln.internal.threads;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The C library's copy. It can write a cache line without reading it first, which the JVM's loops
 * cannot, and so fills staging memory up to twice as fast on a Xeon.
 *
 * <p>AMD's processors gain nothing from it. They take three times as long when the target lies a
 * few bytes further into its page than the source, as a large array's elements do.
 */
final class Memmove {
  /** Linking the call takes about as long as it saves on this many bytes. */
  private static final long WORTH_LINKING = 64 << 20;

  private static final AtomicLong WANTED = new AtomicLong();
  private static volatile boolean linked;

  private Memmove() {}

  private static final class Downcall {
    // A critical call may take an array, which the collector does not move meanwhile.
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("memmove"),
                FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG),
                Linker.Option.critical(true));
  }

  /** Whether it is ready for a copy. Once enough bytes were offered, another thread links it. */
  static boolean isReadyFor(long bytes) {
    if (linked) {
      return true;
    }
    if (Memmove.class.getModule().isNativeAccessEnabled()
        && ADDRESS.byteSize() == Long.BYTES
        && WANTED.get() < WORTH_LINKING) {
      long before = WANTED.getAndAdd(bytes);
      if (before < WORTH_LINKING && before + bytes >= WORTH_LINKING) {
        Threads.named("link").start(Memmove::linkIfItPays);
      }
    }
    return false;
  }

  private static void linkIfItPays() {
    try (var processors = new FileInputStream("/proc/cpuinfo")) {
      if (new String(processors.readNBytes(256), ISO_8859_1).contains("AuthenticAMD")) {
        return;
      }
    } catch (IOException notLinux) {
      // The fault is known only with Linux's C library.
    }
    link();
  }

  static void link() {
    MemorySegment some = MemorySegment.ofArray(new byte[1]);
    copy(some, some);
    linked = true;
  }

  /** Copies all of {@code from}. Nothing checks that {@code to} may be written. */
  static void copy(MemorySegment from, MemorySegment to) {
    try {
      Downcall.HANDLE.invokeExact(to.asSlice(0, from.byteSize()), from, from.byteSize());
    } catch (Throwable t) {
      throw Threads.rethrow(t);
    }
  }
}
