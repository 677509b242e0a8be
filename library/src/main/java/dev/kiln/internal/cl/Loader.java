package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Optional;

/** Opens the system's OpenCL loader, or single drivers as that would. */
public final class Loader {
  private static final int RTLD_LAZY = 1;

  private Loader() {}

  /** The names that the loader has on an operating system, as {@code os.name} gives it. */
  public static List<String> names(String os) {
    if (os.startsWith("Windows")) {
      return List.of("OpenCL.dll");
    }
    if (os.startsWith("Mac")) {
      return List.of("/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib");
    }
    return List.of("libOpenCL.so.1", "libOpenCL.so");
  }

  /** The functions of the first of these libraries that loads and is a loader. */
  public static Optional<Driver> open(List<String> names) {
    for (String name : names) {
      SymbolLookup library = library(name).orElse(null);
      if (library != null && library.find(Call.GET_PLATFORM_IDS.symbol()).isPresent()) {
        return Optional.of(new Driver(call -> library.findOrThrow(call.symbol()), false));
      }
    }
    return Optional.empty();
  }

  /**
   * Opens an installable driver without the loader. The result serves only to list its platforms,
   * whose functions {@link #dispatching} gives.
   */
  public static Optional<Driver> openDriver(String name) {
    SymbolLookup library = library(name).orElse(null);
    MemorySegment finder =
        library == null ? null : library.find("clGetExtensionFunctionAddress").orElse(null);
    if (finder == null) {
      return Optional.empty();
    }
    try (Arena arena = Arena.ofConfined()) {
      long lister = Native.call(finder, arena.allocateFrom("clIcdGetPlatformIDsKHR").address());
      return lister == 0
          ? Optional.empty()
          : Optional.of(new Driver(_ -> MemorySegment.ofAddress(lister), false));
    }
  }

  /** The functions in a platform's own dispatch table, to which its handle's first word points. */
  public static Driver dispatching(long platform) {
    long table = Native.MEMORY.get(JAVA_LONG, platform);
    return new Driver(
        call -> {
          long function = Native.MEMORY.get(JAVA_LONG, table + (long) call.slot() * Long.BYTES);
          if (function == 0) {
            throw new UnsupportedOperationException("the driver lacks " + call.symbol());
          }
          return MemorySegment.ofAddress(function);
        },
        false);
  }

  /** Why {@link #openDriver} gave nothing, in the dynamic linker's words if it has any. */
  public static String whyNot(String name) {
    // Looked up first, because a look-up clears the error.
    MemorySegment lastError = Linker.nativeLinker().defaultLookup().findOrThrow("dlerror");
    try (Arena arena = Arena.ofConfined()) {
      if (Native.libc("dlopen", arena.allocateFrom(name).address(), RTLD_LAZY) != 0) {
        return "it is not an OpenCL driver";
      }
      long message = Native.call(lastError);
      return message == 0 ? "it cannot be loaded" : Native.MEMORY.getString(message);
    }
  }

  /** The file that the dynamic linker opens for a loader's name. No driver is loaded by that. */
  static Optional<File> fileOf(String name) {
    try {
      MemorySegment function =
          library(name).flatMap(found -> found.find(Call.GET_PLATFORM_IDS.symbol())).orElse(null);
      String path = function == null ? null : pathAt(function.address()).orElse(null);
      return path == null ? Optional.empty() : Optional.of(new File(path).getCanonicalFile());
    } catch (IOException | IllegalCallerException unknown) {
      return Optional.empty();
    }
  }

  /** The loaded library that holds an address. Not for Windows. */
  static Optional<String> pathAt(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment place = arena.allocate(JAVA_LONG, 4); // A Dl_info, which starts with the path.
      return (int) Native.libc("dladdr", address, place.address()) == 0
          ? Optional.empty()
          : Optional.of(Native.MEMORY.getString(place.get(JAVA_LONG, 0)));
    }
  }

  /** Loads a library for good: drivers start threads that outlive any attempt to unload them. */
  public static Optional<SymbolLookup> library(String name) {
    try {
      return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
    } catch (IllegalArgumentException notFound) {
      return Optional.empty();
    }
  }
}
