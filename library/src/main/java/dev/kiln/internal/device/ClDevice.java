package dev.kiln.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.Access;
import dev.kiln.Capabilities;
import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.ImageFormat;
import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.Query;
import dev.kiln.internal.cl.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A device, with the calls that Kiln makes on it. */
public final class ClDevice implements Device {
  /** {@code CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV}. */
  private static final int COMPUTE_CAPABILITY = 0x4000;

  public final Driver driver;

  /** The name, with the device's index if a twin has the same one. Discovery sets it. */
  public String uniqueName;

  volatile boolean hasHadContext;

  private final Set<Quirk> quirks;
  private final ClPlatform platform;
  private final long handle;
  private final Capabilities capabilities;
  private final String id;
  private final Overrides overrides;
  private final @Nullable ClDevice parent;
  private final SubDevices subDevices = new SubDevices(this);
  private final Map<List<Object>, Set<ImageFormat>> imageFormats = new ConcurrentHashMap<>();
  private volatile @Nullable Supplier<Optional<String>> pendingTest;
  private volatile Optional<String> testFailure = Optional.empty();

  public ClDevice(ClPlatform platform, long handle, Capabilities capabilities, String id) {
    this(platform, handle, capabilities, id, Overrides.NONE, null);
  }

  private ClDevice(
      ClPlatform platform,
      long handle,
      Capabilities capabilities,
      String id,
      Overrides overrides,
      @Nullable ClDevice parent) {
    this.driver = platform.driver;
    this.platform = platform;
    this.handle = handle;
    this.capabilities = capabilities;
    this.id = id;
    this.overrides = overrides;
    this.parent = parent;
    this.uniqueName =
        parent == null ? name() : parent.uniqueName + id.substring(parent.id.length());
    this.quirks = Quirk.of(platform, capabilities);
  }

  /** Whether its driver behaves in this way. */
  public boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }

  ClDevice overridden(Overrides by) {
    return new ClDevice(platform, handle, read(handle, by), id, by, parent);
  }

  ClDevice part(long partHandle, String which) {
    return new ClDevice(
        platform, partHandle, read(partHandle, overrides), id + "/" + which, overrides, this);
  }

  private Capabilities read(long device, Overrides by) {
    return CapabilityReader.read(new Query(driver, Call.GET_DEVICE_INFO, device), by);
  }

  @Override
  public String name() {
    return capabilities.name().strip();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public boolean isSameHardware(Device device) {
    var other = (ClDevice) device;
    return id.equals(other.id)
        || (!platform.equals(other.platform)
            && parent == null
            && other.parent == null
            && capabilities.pciAddress().isPresent()
            && capabilities.pciAddress().equals(other.capabilities.pciAddress()));
  }

  @Override
  public Optional<String> refusal() {
    Optional<String> denial = DeviceRules.inForce().denial(this);
    return denial.isPresent() ? denial : defect();
  }

  /** Has the first use wait for a test, which gives a reason to refuse the device if it fails. */
  public void testBeforeUse(Supplier<Optional<String>> test) {
    pendingTest = test;
  }

  private void awaitTest() {
    if (parent != null) {
      parent.awaitTest();
    } else if (pendingTest != null) {
      synchronized (ClDevice.class) { // One trial settles all devices.
        Supplier<Optional<String>> test = pendingTest;
        if (test != null) {
          testFailure = test.get();
          pendingTest = null;
        }
      }
    }
  }

  /** Throws unless the device may be used. */
  public void checkNotRefused() {
    if (refusal().isEmpty()) {
      awaitTest();
    }
    Optional<String> refusal = refusal();
    if (refusal.isPresent()) {
      throw new IllegalArgumentException(this + " is " + refusal.get());
    }
  }

  public Optional<String> defect() {
    if (capabilities.littleEndian() != (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN)) {
      return Optional.of("not of the host's byte order");
    }
    if (!capabilities.available()) {
      return Optional.of("unavailable");
    }
    return parent == null ? testFailure : parent.defect();
  }

  @Override
  public Optional<String> caveat() {
    if (isSimulator()) {
      return Optional.of("is a simulator");
    }
    return has(Quirk.CUTS_LOOPS_SHORT)
        ? Optional.of("silently ends loops after 65,535 turns")
        : Optional.empty();
  }

  @Override
  public boolean isSimulator() {
    return capabilities.type() == DeviceType.SIMULATOR
        || (overrides.type().isPresent()
            && read(handle, Overrides.NONE).type() == DeviceType.SIMULATOR);
  }

  @Override
  public List<Device> split(int... computeUnits) {
    return subDevices.byCounts(computeUnits);
  }

  @Override
  public List<Device> splitEqually(int computeUnitsEach) {
    return subDevices.equally(computeUnitsEach);
  }

  @Override
  public Optional<Device> parent() {
    return Optional.ofNullable(parent);
  }

  @Override
  public ClPlatform platform() {
    return platform;
  }

  @Override
  public Capabilities capabilities() {
    return capabilities;
  }

  @Override
  public Set<ImageFormat> imageFormats(int dimensions, Access access) {
    return imageFormats.computeIfAbsent(
        List.of(dimensions, access), _ -> ImageFormats.read(this, dimensions, access));
  }

  @Override
  public long handle() {
    return handle;
  }

  @Override
  public String toString() {
    return name();
  }

  /** The major number of NVIDIA's compute capability, or 0 if kernels cannot hold its assembly. */
  public int ptxGeneration() {
    return has(Quirk.TAKES_PTX)
        ? (int) new Query(driver, Call.GET_DEVICE_INFO, handle).number(COMPUTE_CAPABILITY).orElse(0)
        : 0;
  }

  /** Whether both the platform and the device report a version that has this function. */
  public boolean supports(Call call) {
    return isAtLeast(call.since() / 10, call.since() % 10);
  }

  public boolean isAtLeast(int major, int minor) {
    return platform.version().atLeast(major, minor) && capabilities.version().atLeast(major, minor);
  }

  public void require(Call call) {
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
  public void call(Call call, long... arguments) {
    require(call);
    check(call, (int) driver.call(call, arguments));
  }

  /** Calls a function whose last parameter, added here, receives the status. */
  public long create(Call call, long... arguments) {
    require(call);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      long[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = status.address();
      long result =
          call == Call.CREATE_COMMAND_QUEUE && has(Quirk.COMPILES_OUTSIDE_BUILDS)
              ? SignalGuard.shield(() -> driver.call(call, all))
              : driver.call(call, all);
      check(call, status.get(JAVA_INT, 0));
      return result;
    }
  }

  /** Drops a reference. A failure is ignored, since nothing could be done about it. */
  public void release(Call call, long object) {
    driver.call4(call, object, 0, 0, 0);
  }

  public Query info(Call call, long... subject) {
    require(call);
    return new Query(driver, call, subject);
  }

  /** A {@code cl_mem}'s reference count, if the driver tells. */
  public OptionalLong references(long memory) {
    return info(Call.GET_MEM_OBJECT_INFO, memory).number(Cl.MEM_REFERENCE_COUNT);
  }

  public void check(Call call, int status) {
    if (status != Cl.SUCCESS) {
      throw DriverErrors.of(call, status, this);
    }
  }
}
