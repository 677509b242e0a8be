package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.Query;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An OpenCL device. {@link Devices} lists them, and {@link Context#open} puts one to work. */
public final class Device implements Engine {
  final Driver driver;
  private final Platform platform;
  private final long handle;
  private final Capabilities capabilities;
  private final Map<List<Object>, Set<ImageFormat>> imageFormats = new ConcurrentHashMap<>();

  Device(Platform platform, long handle, Capabilities capabilities) {
    this.driver = platform.driver;
    this.platform = platform;
    this.handle = handle;
    this.capabilities = capabilities;
  }

  @Override
  public String name() {
    return capabilities.name().strip();
  }

  /** The platform that the device belongs to. */
  public Platform platform() {
    return platform;
  }

  /** What the device is and can do. */
  public Capabilities capabilities() {
    return capabilities;
  }

  /**
   * The formats that images of 2 or 3 dimensions can have, if kernels use them in this way. The
   * first call makes the driver's context, which can take 100 ms.
   */
  public Set<ImageFormat> imageFormats(int dimensions, Access access) {
    return imageFormats.computeIfAbsent(
        List.of(dimensions, access), _ -> ImageFormats.read(this, dimensions, access));
  }

  /** The {@code cl_device_id}, for other OpenCL bindings. */
  public long handle() {
    return handle;
  }

  /** The name, with the device's index if a twin has the same one. */
  String uniqueName() {
    for (Device other : Devices.all()) {
      if (other.handle != handle && other.name().equals(name())) {
        return name() + " #" + Devices.all().indexOf(this);
      }
    }
    return name();
  }

  @Override
  public String toString() {
    return name();
  }

  /** Whether both the platform and the device report a version that has this function. */
  boolean supports(Call call) {
    return isAtLeast(call.since() / 10, call.since() % 10);
  }

  boolean isAtLeast(int major, int minor) {
    return platform.version().atLeast(major, minor) && capabilities.version().atLeast(major, minor);
  }

  void require(Call call) {
    if (!supports(call)) {
      throw new UnsupportedOperationException(
          "%s needs OpenCL %d.%d, but %s has %s on a platform with %s"
              .formatted(
                  call.symbol(),
                  call.since() / 10,
                  call.since() % 10,
                  this,
                  capabilities.version(),
                  platform.version()));
    }
  }

  /** Calls a function that returns a status, and throws if it failed. */
  void call(Call call, long... arguments) {
    require(call);
    check(call, (int) driver.call(call, arguments));
  }

  /** Calls a function whose last parameter, added here, receives the status. */
  long create(Call call, long... arguments) {
    require(call);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      long[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = status.address();
      long result = driver.call(call, all);
      check(call, status.get(JAVA_INT, 0));
      return result;
    }
  }

  /** Drops a reference. A failure is ignored, since nothing could be done about it. */
  void release(Call call, long object) {
    driver.call4(call, object, 0, 0, 0);
  }

  Query info(Call call, long... subject) {
    require(call);
    return new Query(driver, call, subject);
  }

  void check(Call call, int status) {
    if (status != Cl.SUCCESS) {
      throw OpenClException.of(call, status, this);
    }
  }
}
