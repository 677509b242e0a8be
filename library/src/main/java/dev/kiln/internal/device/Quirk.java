package dev.kiln.internal.device;

import dev.kiln.Capabilities;
import dev.kiln.DeviceType;
import dev.kiln.Version;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What Kiln knows about particular drivers. This is the only file that looks at a vendor's or a
 * platform's name; all others ask {@link ClDevice#has} for a fact.
 */
public enum Quirk {
  /** A kernel's integer division by zero raises a signal, which the driver expects to handle. */
  TRAPS_DIVISION,
  /** All kernels pass through a cache folder, and the process aborts if that cannot be written. */
  COMPILES_THROUGH_A_FOLDER,
  /** Asking for a program's binary compiles every kernel again, and holds up launches meanwhile. */
  COMPILES_BINARIES_ON_REQUEST,
  /** Its cache goes by tokens alone, and would replay the log of a text with other lines. */
  CACHES_BY_TOKENS,
  /** It knows images and samplers only by their types' names, and misreads a typedef of one. */
  NEEDS_HANDLE_TYPES_SPELLED_OUT,
  /** Each command on a buffer holds all of its sub-buffers too. */
  HOLDS_SUB_BUFFERS,
  /** A work-group's private memory lies on a thread's stack, which nothing guards. */
  KEEPS_GROUPS_ON_A_STACK,
  /** Fine-grained shared memory is as fast as a buffer, and the host needs no command to use it. */
  SHARES_MEMORY_FOR_FREE,
  /** It builds a recursive kernel, and crashes when that is launched. */
  CRASHES_LAUNCHING_RECURSION,
  /** It crashes while it links a recursive kernel. */
  CRASHES_LINKING_RECURSION,
  /** A kernel may declare only half of the local memory. */
  COUNTS_LOCAL_MEMORY_TWICE,
  /** It may give 32 as the group limit of a kernel that runs more. */
  UNDERSTATES_GROUP_LIMITS,
  /** Its compiler can lose the sign of a long that it knows was an int. */
  LOSES_SIGN_OF_WIDENED_INTS,
  /** Kernels may hold NVIDIA's assembly, which other drivers for those cards do not take. */
  TAKES_PTX,
  /** Its compiler keeps {@code -w} and {@code -Werror} for the rest of the process. */
  KEEPS_WARNING_OPTIONS,
  /** Its compiler is known to install no signal handlers, so builds need no shield. */
  LEAVES_SIGNALS_ALONE,
  /** It also starts its compiler to load a binary, and for a device's first queue. */
  COMPILES_OUTSIDE_BUILDS,
  /** Its timers give ticks of a 24 MHz clock, where the specification says nanoseconds. */
  TIMES_IN_TICKS,
  /** Some code with branches gives wrong results, and some crashes its compiler. */
  MISCOMPILES_BRANCHES,
  /** It silently ends a loop after 65,535 turns. */
  CUTS_LOOPS_SHORT;

  private static final long NVIDIA = 0x10DE;

  static Set<Quirk> of(ClPlatform platform, Capabilities device) {
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    // By the version, since packagers change the platform's name.
    if (platform.versionText().toLowerCase(Locale.ROOT).contains("pocl")) {
      quirks.addAll(
          EnumSet.of(
              TRAPS_DIVISION,
              COMPILES_THROUGH_A_FOLDER,
              COMPILES_BINARIES_ON_REQUEST,
              CACHES_BY_TOKENS,
              NEEDS_HANDLE_TYPES_SPELLED_OUT,
              HOLDS_SUB_BUFFERS));
      if (device.type() == DeviceType.CPU) {
        quirks.addAll(EnumSet.of(KEEPS_GROUPS_ON_A_STACK, SHARES_MEMORY_FOR_FREE));
      }
      int major = Version.parse(device.driverVersion()).major();
      if (major >= 3 && major < 7) {
        quirks.add(CRASHES_LAUNCHING_RECURSION);
      }
    }
    if (platform.name().equals("rusticl")) {
      quirks.addAll(
          EnumSet.of(
              CRASHES_LINKING_RECURSION,
              COUNTS_LOCAL_MEMORY_TWICE,
              UNDERSTATES_GROUP_LIMITS,
              LOSES_SIGN_OF_WIDENED_INTS));
    }
    if (platform.name().contains("CUDA")) {
      quirks.addAll(EnumSet.of(KEEPS_WARNING_OPTIONS, LEAVES_SIGNALS_ALONE));
      if (device.vendorId() == NVIDIA) {
        quirks.add(TAKES_PTX);
      }
    }
    if (platform.name().startsWith("AMD Accelerated")) {
      quirks.add(COMPILES_OUTSIDE_BUILDS);
    }
    if (platform.name().equals("Apple")
        && device.name().startsWith("Apple")
        && device.type() == DeviceType.GPU) {
      quirks.add(TIMES_IN_TICKS);
    }
    // The name also shows through drivers that are layered on Mesa's, such as zink and clvk.
    if (device.name().contains("llvmpipe")) {
      quirks.addAll(EnumSet.of(CUTS_LOOPS_SHORT, MISCOMPILES_BRANCHES));
    }
    return quirks;
  }

  /** Whether the platform crashes when two threads enter it. */
  static boolean allowsOneThreadOnly(String platform) {
    return platform.equals("Oclgrind");
  }

  /** Whether a driver that is not yet loaded will have {@link #COMPILES_THROUGH_A_FOLDER}. */
  static boolean needsCacheFolder(String library) {
    return library.contains("pocl");
  }

  /** Whether merely opening a driver is known to change no signal handler and read no setting. */
  public static boolean isQuietUntilCalled(String library) {
    for (String name : List.of("libpocl.", "libnvidia-opencl.", "libMesaOpenCL.", "libRusticl")) {
      if (library.startsWith(name, library.lastIndexOf('/') + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a driver shows only the devices that {@code RUSTICL_ENABLE} names. */
  public static boolean hidesDevices(String library) {
    return library.contains("Rusticl");
  }
}
