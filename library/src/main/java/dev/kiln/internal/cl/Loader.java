package dev.kiln.internal.cl;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Optional;

/** Finds the system's OpenCL loader. */
public final class Loader {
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

  /** Loads a library for good: drivers start threads that outlive any attempt to unload them. */
  static Optional<SymbolLookup> library(String name) {
    try {
      return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
    } catch (IllegalArgumentException notFound) {
      return Optional.empty();
    }
  }
}
