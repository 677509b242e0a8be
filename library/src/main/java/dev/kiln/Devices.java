package dev.kiln;

import java.util.ArrayList;
import java.util.List;

/**
 * The OpenCL devices of this machine, on all platforms, found once per process.
 *
 * <p>Having none is no error: {@link #all} is then empty and {@link #notes} says why. With {@code
 * KILN_OPENCL=off} in the environment, no driver is loaded.
 */
public final class Devices {
  private Devices() {}

  private static final class Found {
    static final Discovery DISCOVERY = new Discovery(System.getenv());
  }

  /** The devices, in the order that device indexes count. */
  public static List<Device> all() {
    return Found.DISCOVERY.devices();
  }

  /** The devices that may be used unasked, GPUs first: none is a simulator or unavailable. */
  public static List<Device> preferred() {
    List<Device> preferred = new ArrayList<>();
    for (DeviceType type :
        List.of(DeviceType.GPU, DeviceType.ACCELERATOR, DeviceType.CPU, DeviceType.CUSTOM)) {
      for (Device device : all()) {
        if (device.capabilities().type() == type && device.capabilities().available()) {
          preferred.add(device);
        }
      }
    }
    return List.copyOf(preferred);
  }

  /** Why devices may be missing: no loader, no platform, or a platform without devices. */
  public static List<String> notes() {
    return Found.DISCOVERY.notes();
  }

  /** How to get an OpenCL driver on this operating system. */
  public static String advice() {
    String os = System.getProperty("os.name");
    if (os.startsWith("Windows")) {
      return "Install the current driver from your GPU's vendor, or Intel's CPU Runtime for OpenCL.";
    }
    if (os.startsWith("Mac")) {
      return "macOS includes OpenCL; in a virtual machine, try: brew install pocl";
    }
    return "Install your GPU vendor's driver, or PoCL for the CPU: sudo apt install pocl-opencl-icd"
        + " (Debian, Ubuntu) or sudo dnf install pocl (Fedora).";
  }
}
