package dev.kiln.select;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import dev.kiln.Engine;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;

/** Chooses where work runs. */
public final class Selector {
  private Selector() {}

  /** The selector that prefers a GPU. */
  public static Selector standard() {
    return new Selector();
  }

  /**
   * The best OpenCL device.
   *
   * @throws NoSuchElementException saying why, if there is none
   */
  public Device best() {
    if (Devices.preferred().isEmpty()) {
      throw new NoSuchElementException(
          "there is no OpenCL device: "
              + String.join("; ", Devices.notes())
              + ". "
              + Devices.advice());
    }
    return Devices.preferred().getFirst();
  }

  /** The engine for {@code auto}, {@code java}, a device type, an index or part of a name. */
  public Engine engine(String spec) {
    String wanted = spec.strip().toLowerCase(Locale.ROOT);
    if (wanted.equals("java")) {
      return Engine.JAVA;
    }
    if (wanted.equals("auto")) {
      return Devices.preferred().isEmpty() ? Engine.JAVA : best();
    }
    List<Device> all = Devices.all();
    for (int i = 0; i < all.size(); i++) {
      if (matches(wanted, i, all.get(i))) {
        return all.get(i);
      }
    }
    throw new IllegalArgumentException(
        "no device matches \"" + spec + "\"; there are java and " + all);
  }

  private static boolean matches(String wanted, int index, Device device) {
    DeviceType type = device.capabilities().type();
    return switch (wanted) {
      case "cpu" -> type == DeviceType.CPU;
      case "gpu" -> type == DeviceType.GPU;
      case "accelerator" -> type == DeviceType.ACCELERATOR || type == DeviceType.CUSTOM;
      case String digits when digits.chars().allMatch(Character::isDigit) ->
          digits.equals(Integer.toString(index));
      default -> device.name().toLowerCase(Locale.ROOT).contains(wanted);
    };
  }
}
