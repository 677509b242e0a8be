package dev.kiln;

import dev.kiln.select.Selector;
import dev.kiln.source.Source;

/** A user's program for child JVMs, which prints what each of its arguments asks for. */
public final class DevicePrinter {
  private DevicePrinter() {}

  public static void main(String[] arguments) {
    System.out.println("pid " + ProcessHandle.current().pid());
    for (String argument : arguments) {
      String[] words = argument.split(" ", 2);
      switch (words[0]) {
        case "deny" -> Devices.deny(DeviceRule.parse(words[1]));
        case "allow" -> Devices.allow(DeviceRule.parse(words[1]));
        case "list" -> list();
        case "describe" -> Devices.all().forEach(DevicePrinter::describe);
        case "diagnose" -> diagnose();
        case "open" -> Devices.all().forEach(DevicePrinter::open);
        case "run" -> Devices.all().forEach(DevicePrinter::run);
        case "rank" ->
            Selector.standard()
                .rank()
                .candidates()
                .forEach(c -> System.out.println(c.status() + " " + c.measuredNow() + " " + c));
        default -> throw new IllegalArgumentException(argument);
      }
    }
  }

  private static void list() {
    System.out.println("devices " + Devices.all().stream().map(Device::name).sorted().toList());
    System.out.println("preferred " + Devices.preferred());
    System.out.println("notes " + Devices.notes());
  }

  private static void describe(Device device) {
    long same = Devices.all().stream().filter(device::isSameHardware).count();
    System.out.println(device.id() + " x" + same + " " + device.capabilities());
  }

  private static void diagnose() {
    Diagnosis diagnosis = Devices.diagnose();
    for (DriverReport driver : diagnosis.drivers()) {
      System.out.println(
          driver.status()
              + " "
              + driver.library()
              + " | "
              + driver.detail()
              + " | "
              + driver.cure());
    }
    diagnosis.problems().forEach(System.out::println);
  }

  private static void open(Device device) {
    try (var context = Context.open(device)) {
      System.out.println(context.device() + " opened");
    } catch (IllegalArgumentException refused) {
      System.out.println("refused: " + refused.getMessage());
    }
  }

  private static void run(Device device) {
    try (var context = Context.open(device)) {
      Buffer<int[]> out = context.allocate(Type.INT, 1);
      String source = "kernel void f(global int* out) { *out = __OPENCL_C_VERSION__; }";
      context.build(Source.of(source)).kernel("f").bind(out).over(1).run();
      System.out.println(device.platform() + " ran OpenCL C " + out.toArray()[0]);
    } catch (IllegalArgumentException refused) {
      System.out.println("refused: " + refused.getMessage());
    }
  }
}
