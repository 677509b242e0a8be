package dev.kiln;

import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Query;
import java.util.ArrayList;
import java.util.List;

/** What a device is and can do. Sizes are in bytes. */
public record Capabilities(
    String name,
    String vendor,
    DeviceType type,
    String driverVersion,
    Version version,
    boolean available,
    boolean compilerAvailable,
    int computeUnits,
    long maxWorkGroupSize,
    List<Long> maxWorkItemSizes,
    long globalMemory,
    long maxAllocation,
    long localMemory,
    long maxConstantBuffer,
    int baseAlignment,
    boolean unifiedMemory,
    int addressBits,
    boolean littleEndian,
    List<String> extensions,
    List<String> builtInKernels) {

  static Capabilities read(Query info) {
    List<Long> itemSizes = new ArrayList<>();
    for (long size : info.sizes(Cl.DEVICE_MAX_WORK_ITEM_SIZES)) {
      itemSizes.add(size);
    }
    return new Capabilities(
        info.text(Cl.DEVICE_NAME).orElse(""),
        info.text(Cl.DEVICE_VENDOR).orElse(""),
        type(info.number(Cl.DEVICE_TYPE).orElse(0)),
        info.text(Cl.DRIVER_VERSION).orElse(""),
        Version.parse(info.text(Cl.DEVICE_VERSION).orElse("")),
        info.number(Cl.DEVICE_AVAILABLE).orElse(0) != 0,
        info.number(Cl.DEVICE_COMPILER_AVAILABLE).orElse(0) != 0,
        (int) info.number(Cl.DEVICE_MAX_COMPUTE_UNITS).orElse(1),
        info.number(Cl.DEVICE_MAX_WORK_GROUP_SIZE).orElse(1),
        List.copyOf(itemSizes),
        info.number(Cl.DEVICE_GLOBAL_MEM_SIZE).orElse(0),
        info.number(Cl.DEVICE_MAX_MEM_ALLOC_SIZE).orElse(0),
        info.number(Cl.DEVICE_LOCAL_MEM_SIZE).orElse(0),
        info.number(Cl.DEVICE_MAX_CONSTANT_BUFFER_SIZE).orElse(0),
        (int) Math.max(1, info.number(Cl.DEVICE_MEM_BASE_ADDR_ALIGN).orElse(1024) / Byte.SIZE),
        info.number(Cl.DEVICE_HOST_UNIFIED_MEMORY).orElse(0) != 0,
        (int) info.number(Cl.DEVICE_ADDRESS_BITS).orElse(32),
        info.number(Cl.DEVICE_ENDIAN_LITTLE).orElse(1) != 0,
        words(info.text(Cl.DEVICE_EXTENSIONS).orElse(""), " "),
        words(info.text(Cl.DEVICE_BUILT_IN_KERNELS).orElse(""), ";"));
  }

  private static DeviceType type(long bits) {
    long kinds = bits & (Cl.DEVICE_TYPE_CPU | Cl.DEVICE_TYPE_GPU | Cl.DEVICE_TYPE_ACCELERATOR);
    if (Long.bitCount(kinds) > 1) {
      return DeviceType.SIMULATOR; // No real device is a CPU and a GPU at once.
    }
    return switch ((int) kinds) {
      case Cl.DEVICE_TYPE_CPU -> DeviceType.CPU;
      case Cl.DEVICE_TYPE_GPU -> DeviceType.GPU;
      case Cl.DEVICE_TYPE_ACCELERATOR -> DeviceType.ACCELERATOR;
      default -> DeviceType.CUSTOM;
    };
  }

  private static List<String> words(String text, String separator) {
    List<String> words = new ArrayList<>();
    for (String word : text.split(separator, -1)) {
      if (!word.isBlank()) {
        words.add(word.strip());
      }
    }
    return List.copyOf(words);
  }
}
