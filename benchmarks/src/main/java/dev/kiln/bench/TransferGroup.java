package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/** A {@code float[]} to and from the device. An upload is timed until the device has it all. */
final class TransferGroup {
  private static final int HEADLINE = 256 << 20;

  private TransferGroup() {}

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      try (var context = Context.open(device);
          var cl = new Jocl(device)) {
        for (int bytes :
            run.quick
                ? new int[] {4 << 10, HEADLINE}
                : new int[] {4 << 10, 100_004, 1_500_004, 20_000_004, HEADLINE}) {
          compare(run, context, cl, bytes);
        }
      }
    }
  }

  private static void compare(Run run, Context context, Jocl cl, int bytes) throws Exception {
    float[] data = new float[bytes / Float.BYTES];
    var random = new SplittableRandom(bytes);
    for (int i = 0; i < data.length; i++) {
      data[i] = random.nextFloat();
    }
    float[] ours = new float[data.length];
    float[] theirs = new float[data.length];
    cl_mem memory = cl.buffer(bytes);
    Pointer from = Pointer.to(data);
    Pointer to = Pointer.to(theirs);
    try (Buffer<float[]> buffer = context.allocate(Type.FLOAT, data.length)) {
      double[] millis =
          run.raceInBatches(
              () -> {
                buffer.write(data);
                context.finish();
              },
              () -> {
                cl.write(memory, from, bytes);
                CL.clFinish(cl.queue);
              },
              () -> buffer.read(ours),
              () -> cl.read(memory, to, bytes));
      Run.check(Arrays.equals(ours, data) && Arrays.equals(theirs, data), "transfer");
      boolean headline = bytes == HEADLINE && Run.isGpu(context.device());
      String size = bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
      run.report(
          "upload " + size,
          context.device().name(),
          "JOCL",
          millis[0],
          millis[1],
          headline ? 3 : 1);
      run.report(
          "download " + size,
          context.device().name(),
          "JOCL",
          millis[2],
          millis[3],
          headline ? 2 : 1);
    }
  }
}
