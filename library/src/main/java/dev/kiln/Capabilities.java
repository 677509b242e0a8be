package dev.kiln;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;

/**
 * What a device is and can do, as its driver reports it. Sizes are in bytes. What a driver is too
 * old to be asked, or refuses to answer, is empty. {@link Conformance} judges the claims.
 *
 * @param name as the driver writes it, with any padding
 * @param vendorId the PCI or Khronos number of the vendor
 * @param versionText the driver's own words for {@code version}
 * @param version the OpenCL version that the device claims
 * @param embeddedProfile whether the lower minimums for small devices apply
 * @param pciAddress as {@code domain:bus:device.function} in hexadecimal
 * @param maxWorkItemSizes the largest work-group along each dimension
 * @param nonUniformWorkGroups whether OpenCL C 2.0 and later allow a smaller last work-group
 * @param maxSubGroups the most sub-groups in a work-group; 0 without sub-groups
 * @param subGroupSizes the sizes that a sub-group can have, where the driver lists them
 * @param warpSize how many work-items run in lockstep on an NVIDIA or AMD GPU
 * @param preferredFloatWidth the lanes of the {@code float} vector that suits the hardware
 * @param dedicatedLocalMemory whether local memory is faster storage than global memory
 * @param maxParameterSize the limit on all of a kernel's arguments together
 * @param baseAlignment the alignment of buffers, and so of the start of a slice
 * @param unifiedMemory whether the device works in the host's memory
 * @param images the limits, if the device has images
 * @param halfConfig how {@code half} arithmetic behaves; empty without it
 * @param floatConfig how {@code float} arithmetic behaves
 * @param doubleConfig how {@code double} arithmetic behaves; empty without it
 * @param svm the kinds of shared virtual memory
 * @param ilVersions the intermediate languages that programs can be in, such as {@code SPIR-V_1.2}
 * @param maxSubDevices the most parts that the device can be split into
 * @param extensionVersions the version of each extension, from OpenCL 3.0 on
 * @param languageVersions the versions of OpenCL C that compile, in rising order
 * @param languageFeatures the optional features of OpenCL C 3.0, such as {@code __opencl_c_fp64},
 *     with their versions
 */
public record Capabilities(
    String name,
    String vendor,
    long vendorId,
    DeviceType type,
    String driverVersion,
    String versionText,
    Version version,
    boolean embeddedProfile,
    Optional<UUID> uuid,
    Optional<String> pciAddress,
    boolean available,
    boolean compilerAvailable,
    boolean linkerAvailable,
    int computeUnits,
    OptionalInt clockMegahertz,
    long maxWorkGroupSize,
    List<Long> maxWorkItemSizes,
    boolean nonUniformWorkGroups,
    int maxSubGroups,
    List<Long> subGroupSizes,
    OptionalInt warpSize,
    int preferredFloatWidth,
    long globalMemory,
    long globalCache,
    int cacheLine,
    long maxAllocation,
    long localMemory,
    boolean dedicatedLocalMemory,
    long maxConstantBuffer,
    int maxConstantArguments,
    long maxParameterSize,
    int baseAlignment,
    boolean unifiedMemory,
    int addressBits,
    boolean littleEndian,
    Optional<ImageLimits> images,
    Set<FloatFeature> halfConfig,
    Set<FloatFeature> floatConfig,
    Set<FloatFeature> doubleConfig,
    Set<AtomicFeature> atomics,
    Set<SvmFeature> svm,
    OptionalLong printfBuffer,
    List<String> ilVersions,
    List<String> builtInKernels,
    int maxSubDevices,
    Set<Partition> partitions,
    List<String> extensions,
    Map<String, String> extensionVersions,
    List<Version> languageVersions,
    Map<String, String> languageFeatures) {

  /** Whether the device lists this extension, or this optional feature of OpenCL C. */
  public boolean has(String extensionOrFeature) {
    return extensions.contains(extensionOrFeature)
        || languageFeatures.containsKey(extensionOrFeature);
  }

  /** Whether kernels can compute with {@code double}. */
  public boolean hasDoubles() {
    return !doubleConfig.isEmpty();
  }

  /** Whether kernels can compute with {@code half}, and not only load and store it. */
  public boolean hasHalves() {
    return !halfConfig.isEmpty();
  }

  /**
   * The limits on images. Sizes are in pixels; {@link Device#imageFormats} lists the formats.
   *
   * @param maxBufferPixels the limit for an image made from a buffer, from OpenCL 1.2 on
   * @param maxArrayLength the most images in an array, from OpenCL 1.2 on
   * @param maxReadWriteArguments 0 where a kernel cannot both read and write one image
   */
  public record ImageLimits(
      long maxWidth2d,
      long maxHeight2d,
      long maxWidth3d,
      long maxHeight3d,
      long maxDepth3d,
      OptionalLong maxBufferPixels,
      OptionalLong maxArrayLength,
      int maxReadArguments,
      int maxWriteArguments,
      int maxReadWriteArguments,
      int maxSamplers) {}

  /** A property of floating-point arithmetic, in the order of OpenCL's bits. */
  public enum FloatFeature {
    /** Subnormal numbers are kept, not flushed to zero. */
    DENORMALS,
    /** Infinities and quiet NaNs exist. */
    INFINITY_AND_NAN,
    /** Results can round to the nearest even number. */
    ROUND_TO_NEAREST,
    /** Results can round towards zero. */
    ROUND_TO_ZERO,
    /** Results can round towards either infinity. */
    ROUND_TO_INFINITY,
    /** Multiplying and adding can round once, as IEEE 754-2008 says. */
    FUSED_MULTIPLY_ADD,
    /** Basic operations are done in software. */
    SOFTWARE,
    /** Division and square root can be correctly rounded, with a build option. */
    EXACT_DIVIDE_AND_SQRT
  }

  /** An ability of atomic operations. The orders and scopes are in the order of OpenCL's bits. */
  public enum AtomicFeature {
    /** The relaxed memory order. */
    ORDER_RELAXED,
    /** The acquire and release memory orders. */
    ORDER_ACQUIRE_RELEASE,
    /** The sequentially consistent memory order. */
    ORDER_SEQUENTIAL,
    /** The scope of one work-item. */
    SCOPE_WORK_ITEM,
    /** The scope of a work-group. */
    SCOPE_WORK_GROUP,
    /** The scope of the device. */
    SCOPE_DEVICE,
    /** The scope of all devices that share virtual memory. */
    SCOPE_ALL_DEVICES,
    /** All operations on 32-bit integers, in global and local memory. */
    INT32,
    /** Adding, exchanging and comparing 64-bit integers. */
    INT64,
    /** Minimum, maximum and bitwise operations on 64-bit integers. */
    INT64_EXTENDED
  }

  /** A kind of shared virtual memory, in the order of OpenCL's bits. */
  public enum SvmFeature {
    /** Allocations that the host maps before it touches them. */
    COARSE_BUFFER,
    /** Allocations that need no mapping. */
    FINE_BUFFER,
    /** Any memory of the process. */
    FINE_SYSTEM,
    /** Atomic operations that host and device both see. */
    ATOMICS
  }

  /** A way to split a device into sub-devices. */
  public enum Partition {
    /** Into parts of one size. */
    EQUALLY,
    /** Into parts of given sizes. */
    BY_COUNTS,
    /** Along NUMA nodes or shared caches. */
    BY_AFFINITY
  }
}
