package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What this process holds. Run it with {@link ChildJvm#fixedHeap}.
 *
 * @param allocatedKib what the C library has handed out
 * @param residentKib all memory, including the C library's partly used pages
 */
public record Footprint(long heapKib, long allocatedKib, long residentKib, int openFiles) {
  /** The C library keeps freed memory resident until it is asked. */
  private static final MethodHandle TRIM =
      link("malloc_trim", FunctionDescriptor.of(JAVA_INT, JAVA_LONG));

  private static final MethodHandle STATISTICS =
      link(
          "mallinfo2",
          FunctionDescriptor.of(
              MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, JAVA_LONG))));
  private static final int MAPPED = 4;
  private static final int IN_USE = 7;

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  public static Footprint now() {
    try (Arena arena = Arena.ofConfined()) {
      System.gc();
      long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      TRIM.invoke(0L);
      long[] malloc = ((MemorySegment) STATISTICS.invoke(arena)).toArray(JAVA_LONG);
      long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
      return new Footprint(
          heap / 1024,
          (malloc[MAPPED] + malloc[IN_USE]) / 1024,
          4 * pages,
          new File("/proc/self/fd").list().length);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  public Footprint minus(Footprint before) {
    return new Footprint(
        heapKib - before.heapKib,
        allocatedKib - before.allocatedKib,
        residentKib - before.residentKib,
        openFiles - before.openFiles);
  }
}
