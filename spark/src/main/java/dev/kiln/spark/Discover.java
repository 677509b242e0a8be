package dev.kiln.spark;

import dev.kiln.Device;
import dev.kiln.Devices;
import java.util.List;
import java.util.stream.Collectors;

/** The program behind {@code kiln-gpus.sh}. It needs only the library on its class path. */
final class Discover {
  private Discover() {}

  /** Prints Spark's JSON for a resource, given its name and the type of its devices. */
  static void main(String[] arguments) {
    if (arguments.length != 2
        || !arguments[0].matches("[A-Za-z0-9_-]+")
        || !arguments[1].matches("(?i)gpu|cpu|accelerator")) {
      System.err.println(
          "kiln-gpus: expected a resource's name and gpu, cpu or accelerator, not "
              + List.of(arguments));
      System.exit(2);
    }
    List<Device> all = Devices.all();
    List<Integer> chosen =
        Devices.preferred().stream()
            .filter(device -> device.capabilities().type().name().equalsIgnoreCase(arguments[1]))
            .map(all::indexOf)
            .toList();
    if (chosen.isEmpty()) {
      System.err.printf(
          "kiln-gpus: there is no %s among the OpenCL devices %s. %s%n",
          arguments[1], all, String.join("; ", Devices.notes()));
    }
    // Neither the name nor an address has a character that JSON escapes.
    System.out.printf(
        "{\"name\":\"%s\",\"addresses\":[%s]}%n",
        arguments[0],
        Addresses.of(all).distinct(chosen).stream()
            .map(address -> '"' + address + '"')
            .collect(Collectors.joining(",")));
  }
}
