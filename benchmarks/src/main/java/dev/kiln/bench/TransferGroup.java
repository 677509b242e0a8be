package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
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
                ? new int[] {4 << 10, 16 << 20, HEADLINE}
                : new int[] {4 << 10, 100_004, 1_500_004, 16 << 20, HEADLINE}) {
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
    float[] experts = new float[data.length];
    var expert = new ExpertTransfer(cl, context.device(), bytes);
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
                cl.finish();
              },
              () -> expert.upload(MemorySegment.ofArray(data)),
              () -> buffer.read(ours),
              () -> cl.read(memory, to, bytes),
              () -> expert.download(MemorySegment.ofArray(experts)));
      for (float[] back : List.of(ours, theirs, experts)) {
        Run.check(Arrays.equals(back, data), "transfer");
      }
      boolean headline = bytes == HEADLINE && Run.isGpu(context.device());
      String size = bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
      // An expert keeps to the plain call wherever that is the faster.
      String device = context.device().name();
      run.report("upload " + size, device, "plain JOCL", millis[0], millis[1], headline ? 3 : 1);
      run.report(
          "upload " + size, device, PinnedJocl.PEER, millis[0], Math.min(millis[1], millis[2]), 1);
      run.report("download " + size, device, "plain JOCL", millis[3], millis[4], headline ? 2 : 1);
      run.report(
          "download " + size,
          device,
          PinnedJocl.PEER,
          millis[3],
          Math.min(millis[4], millis[5]),
          1);
    }
  }
}
