package dev.kiln.internal.device;

import dev.kiln.DeviceRule;
import dev.kiln.internal.cl.InstalledDrivers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for finding devices. Each is an environment variable such as {@code
 * KILN_DENY}, or a system property such as {@code kiln.deny}, which wins. One that cannot be read
 * throws {@link IllegalArgumentException}, since ignoring a deny rule would run what it forbids.
 */
public record DeviceSettings(Map<String, String> environment) {
  /** Read before Kiln's first native call, after whose warning the JVM counts access as granted. */
  public static final boolean HAS_NATIVE_ACCESS_FLAG =
      DeviceSettings.class.getModule().isNativeAccessEnabled();

  private static final int MAX_PROBE_SECONDS = 3600;

  public static String nativeAccessFlag() {
    Module module = DeviceSettings.class.getModule();
    return "--enable-native-access=" + (module.isNamed() ? module.getName() : "ALL-UNNAMED");
  }

  public static boolean nativeAccessIsDenied() {
    try {
      var _ = MemorySegment.NULL.reinterpret(0);
      return false;
    } catch (IllegalCallerException denied) {
      return true;
    }
  }

  /** Why no driver may be loaded; null if they may. */
  public @Nullable String obstacle() {
    if (isOff("KILN_OPENCL")) {
      return "KILN_OPENCL is off";
    }
    if (ValueLayout.ADDRESS.byteSize() != Long.BYTES) {
      return "OpenCL needs a 64-bit JVM";
    }
    return nativeAccessIsDenied()
        ? "native access is denied: start Java with " + nativeAccessFlag()
        : null;
  }

  public boolean isOff(String name) {
    return value(name).equalsIgnoreCase("off");
  }

  public InstalledDrivers installed() {
    return new InstalledDrivers(System.getProperty("os.name"), environment);
  }

  public DeviceRules rules() {
    return new DeviceRules(rules("KILN_DENY"), rules("KILN_ALLOW"), List.of());
  }

  private List<DeviceRule> rules(String name) {
    List<DeviceRule> rules = new ArrayList<>();
    for (String entry : entries(name)) {
      try {
        rules.add(DeviceRule.parse(entry));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
      }
    }
    return rules;
  }

  public List<Overrides> overrides() {
    List<Overrides> overrides = new ArrayList<>();
    for (String entry : entries("KILN_OVERRIDE")) {
      try {
        overrides.add(Overrides.parse(entry));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("KILN_OVERRIDE: " + e.getMessage(), e);
      }
    }
    return overrides;
  }

  public Duration probeLimit() {
    String text = value("KILN_PROBE_TIMEOUT");
    double seconds;
    try {
      seconds = text.isEmpty() ? 10 : Double.parseDouble(text);
    } catch (NumberFormatException e) {
      seconds = Double.NaN;
    }
    if (seconds >= 0.001 && seconds <= MAX_PROBE_SECONDS) {
      return Duration.ofMillis(Math.round(seconds * 1000));
    }
    throw new IllegalArgumentException(
        "KILN_PROBE_TIMEOUT is \"%s\", but must be from 0.001 to %d seconds"
            .formatted(text, MAX_PROBE_SECONDS));
  }

  /** The value may be a file's text, with its line ends and byte order mark. */
  private List<String> entries(String name) {
    List<String> entries = new ArrayList<>();
    for (String entry :
        value(name).replace('\n', ';').replace('\r', ';').replace('\uFEFF', ';').split(";", -1)) {
      if (!entry.isBlank()) {
        entries.add(entry.strip());
      }
    }
    return entries;
  }

  private String value(String name) {
    String property = name.toLowerCase(Locale.ROOT).replace('_', '.');
    return System.getProperty(property, environment.getOrDefault(name, "")).strip();
  }
}
