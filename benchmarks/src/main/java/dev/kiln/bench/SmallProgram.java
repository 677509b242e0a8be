package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Devices;
import dev.kiln.source.Source;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/**
 * A program that runs one kernel once. It takes {@code Kiln} or {@code JOCL}, and a device's name.
 */
public final class SmallProgram {
  private static final String KERNEL =
      "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

  private SmallProgram() {}

  public static void main(String[] arguments) {
    int[] values = {1, 2, 3, 4};
    if (arguments[0].equals("Kiln")) {
      withKiln(arguments[1], values);
    } else {
      withJocl(arguments[1], values);
    }
    System.exit(values[3] == 8 ? 0 : 1);
  }

  private static void withKiln(String name, int[] values) {
    var device = Devices.all().stream().filter(d -> d.name().equals(name)).findFirst();
    try (var context = Context.open(device.orElseThrow())) {
      Buffer<int[]> x = context.copyOf(values);
      context.build(Source.of(KERNEL)).kernel("twice").bind(x).over(values.length).run();
      x.read(values);
    }
  }

  private static void withJocl(String name, int[] values) {
    try (var cl = new Jocl(name)) {
      cl_mem x = cl.buffer(4L * values.length);
      cl.write(x, Pointer.to(values), 4L * values.length);
      cl.launch(cl.kernel(KERNEL, "twice", x), values.length);
      cl.read(x, Pointer.to(values), 4L * values.length);
    }
  }
}
