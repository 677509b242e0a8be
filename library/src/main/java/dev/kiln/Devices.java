package dev.kiln;

import dev.kiln.internal.device.DeviceRules;
import dev.kiln.internal.device.DeviceSettings;
import dev.kiln.internal.discovery.Discovery;
import dev.kiln.internal.discovery.Doctor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The OpenCL devices of this machine, on all platforms, found once per process.
 *
 * <p>Each driver is first tried in a child process, and one that crashes, hangs or computes wrongly
 * there is never loaded here. Having no device is no error: {@link #all} is then empty and {@link
 * #notes} says why. With {@code KILN_OPENCL=off} in the environment, no driver is loaded.
 *
 * <p>The methods throw {@link IllegalArgumentException} if a setting such as {@code KILN_DENY}
 * cannot be read.
 */
public final class Devices {
  private static final Object SEARCHING = new Object();
  private static volatile @Nullable Discovery found;

  private Devices() {}

  /** The devices, denied ones included, in the order that device indexes count. */
  public static List<Device> all() {
    return discovery().devices();
  }

  /** The platforms, with or without devices. */
  public static List<Platform> platforms() {
    return discovery().platforms();
  }

  /**
   * The devices that may be used unasked, GPUs first: none has a {@linkplain Device#refusal
   * refusal} or a {@linkplain Device#caveat caveat}. This measures nothing; {@code
   * dev.kiln.select.Selector} orders them by speed.
   */
  public static List<Device> preferred() {
    List<Device> preferred = new ArrayList<>();
    for (DeviceType type : DeviceType.values()) {
      for (Device device : all()) {
        if (device.capabilities().type() == type
            && device.caveat().isEmpty()
            && device.refusal().isEmpty()) {
          preferred.add(device);
        }
      }
    }
    return List.copyOf(preferred);
  }

  /** Why devices may be missing, such as no loader, a broken driver or an empty platform. */
  public static List<String> notes() {
    return discovery().notes();
  }

  /**
   * Keeps the devices that match from being chosen or opened from now on. Call it before anything
   * lists devices, and they are spared the self-test too.
   */
  public static void deny(DeviceRule rule) {
    DeviceRules.deny(Objects.requireNonNull(rule));
  }

  /**
   * Adds to the application's allow list. Once it has a rule, every device that matches none of its
   * rules is denied. It cannot allow what a deny rule or the user's own allow list leaves out.
   */
  public static void allow(DeviceRule rule) {
    DeviceRules.allow(Objects.requireNonNull(rule));
  }

  /**
   * Tries every driver afresh in child processes, and loads none here. Later processes go by what
   * it finds.
   */
  public static Diagnosis diagnose() {
    return Doctor.diagnose(new DeviceSettings(System.getenv()), DeviceRules.inForce());
  }

  /** How to get an OpenCL driver on this operating system. */
  public static String advice() {
    return Doctor.advice();
  }

  private static Discovery discovery() {
    Discovery known = found;
    if (known != null) {
      return known;
    }
    synchronized (SEARCHING) {
      known = found;
      if (known == null) {
        var settings = new DeviceSettings(System.getenv());
        Preload.start(settings);
        known = new Discovery(settings);
        found = known;
      }
      return known;
    }
  }
}
