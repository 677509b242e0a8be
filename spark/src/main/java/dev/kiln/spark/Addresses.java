package dev.kiln.spark;

import dev.kiln.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names under which Spark knows a machine's devices. Positions will not do: they differ between
 * OpenCL and nvidia-smi, and between processes that see different drivers.
 */
record Addresses(List<Identity> devices) {
  /** The UUID and the PCI address are in lower case, or null if the driver does not tell. */
  record Identity(String platform, String name, @Nullable String uuid, @Nullable String pci) {
    static Identity of(Device device) {
      return new Identity(
          device.platform().name(),
          device.name(),
          device.capabilities().uuid().map(Object::toString).orElse(null),
          device.capabilities().pciAddress().orElse(null));
    }

    /** Whether the two are one piece of hardware under two drivers. */
    boolean isAliasOf(Identity other) {
      return !platform.equals(other.platform)
          && ((uuid != null && uuid.equals(other.uuid)) || (pci != null && pci.equals(other.pci)));
    }

    String label() {
      return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    }
  }

  private static final Pattern PCI =
      Pattern.compile("(?:([0-9a-f]{1,8}):)?([0-9a-f]{2}:[0-9a-f]{2}\\.[0-7])");

  static Addresses of(List<Device> devices) {
    return new Addresses(devices.stream().map(Identity::of).toList());
  }

  /** A device's UUID, or else its PCI address, or else its name and its number among namesakes. */
  String addressOf(int index) {
    for (Function<Identity, @Nullable String> key :
        List.<Function<Identity, @Nullable String>>of(Identity::uuid, Identity::pci)) {
      String value = key.apply(devices.get(index));
      if (value != null && isUnique(devices.get(index), key)) {
        return value;
      }
    }
    String label = devices.get(index).label();
    return label
        + "#"
        + devices.subList(0, index).stream().filter(other -> other.label().equals(label)).count();
  }

  /** Parts of one GPU share its PCI address, and twin CPU devices may share a UUID. */
  private boolean isUnique(Identity device, Function<Identity, @Nullable String> key) {
    return devices.stream()
            .filter(other -> other.platform.equals(device.platform))
            .filter(other -> Objects.equals(key.apply(other), key.apply(device)))
            .count()
        == 1;
  }

  /** The addresses of the devices at these positions, with each piece of hardware only once. */
  List<String> distinct(List<Integer> indexes) {
    List<Integer> kept = new ArrayList<>();
    for (int index : indexes) {
      if (kept.stream().noneMatch(other -> devices.get(other).isAliasOf(devices.get(index)))) {
        kept.add(index);
      }
    }
    return kept.stream().map(this::addressOf).toList();
  }

  /**
   * The position of the device with this address, which may also be in nvidia-smi's spelling.
   *
   * @param uuidOfIndex looks up a plain number, which is what Spark's own script gives
   */
  int find(String address, UnaryOperator<String> uuidOfIndex) {
    String given = address.strip();
    String identity = given.matches("[0-9]+") ? uuidOfIndex.apply(given) : given;
    String wanted = normalized(identity);
    List<String> known = new ArrayList<>();
    for (int i = 0; i < devices.size(); i++) {
      Identity device = devices.get(i);
      known.add(addressOf(i));
      if (wanted.equals(known.getLast())
          || (wanted.equals(device.pci) && isUnique(device, Identity::pci))) {
        return i;
      }
    }
    throw new IllegalStateException(
        "Spark assigned the device %s, but this executor's OpenCL devices are %s; install that device's OpenCL driver, or use kiln-gpus.sh as the discovery script"
            .formatted(identity.equals(given) ? given : given + " (" + identity + ")", known));
  }

  private static String normalized(String address) {
    String lower = address.toLowerCase(Locale.ROOT);
    Matcher pci = PCI.matcher(lower);
    if (!pci.matches()) {
      return lower.replaceFirst("^(gpu|mig)-(?=[0-9a-f-]{36}$)", "");
    }
    long domain = pci.group(1) == null ? 0 : Long.parseLong(pci.group(1), 16);
    return (domain > 0xffff ? "%08x:%s" : "%04x:%s").formatted(domain, pci.group(2));
  }
}
