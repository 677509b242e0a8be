package dev.kiln.cli.io;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The C library's functions of up to two integers, for what Java cannot do to its own process. */
public final class CLibrary {
  /** A function ignores the arguments that it does not have, so one signature serves all. */
  private static final MethodHandle CALL =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));

  private CLibrary() {}

  /** Calls the function with this name, or on Windows, this name after an underscore. */
  public static int call(String name, long first, long second) {
    var library = Linker.nativeLinker().defaultLookup();
    MemorySegment function = library.find(name).orElseGet(() -> library.findOrThrow("_" + name));
    try {
      return (int) CALL.invokeExact(function, first, second);
    } catch (Throwable t) {
      throw new LinkageError(name, t);
    }
  }
}
