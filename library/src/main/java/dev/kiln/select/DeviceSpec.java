package dev.kiln.select;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a user wrote to name devices, in lower case: a type, an index, an id or part of a name. */
record DeviceSpec(String text) {
  boolean isType() {
    return text.equals("cpu") || text.equals("gpu") || text.equals("accelerator");
  }

  /** The devices that it names. A whole name comes before those that only contain it. */
  List<Device> devices() {
    List<Device> whole = new ArrayList<>();
    List<Device> partial = new ArrayList<>();
    List<Device> all = Devices.all();
    for (int i = 0; i < all.size(); i++) {
      Device device = all.get(i);
      if (isType() ? hasType(device) : names(device, i)) {
        whole.add(device);
      } else if (!isType() && isPartOf(device.name())) {
        partial.add(device);
      }
    }
    return whole.isEmpty() ? partial : whole;
  }

  private boolean hasType(Device device) {
    DeviceType type = device.capabilities().type();
    return type.name().equalsIgnoreCase(text)
        || (type == DeviceType.CUSTOM && text.equals("accelerator"));
  }

  private boolean names(Device device, int index) {
    return text.equals(Integer.toString(index))
        || text.equalsIgnoreCase(device.id())
        || text.equalsIgnoreCase(device.name());
  }

  /** One or two digits are an index, even one too high; more are a model, such as 4090. */
  private boolean isPartOf(String name) {
    boolean index = text.length() <= 2 && text.chars().allMatch(Character::isDigit);
    return !index && name.toLowerCase(Locale.ROOT).contains(text);
  }
}
