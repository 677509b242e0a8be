package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Launch;
import dev.kiln.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Records go up as structs, and new ones come down. The peer packs a direct buffer by hand. */
final class StructsGroup {
  record Particle(float x, float y, float dx, float dy, int age) {}

  private static final Type<Particle[]> TYPE = Type.struct(Particle.class);
  private static final int BYTES = 20;

  /** Calls that are timed as one. Single turns can leave every collection to the same side. */
  private static final int TOGETHER = 6;

  private StructsGroup() {}

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      // The tiny size comes last, since it would be over before the JIT had compiled the loops.
      for (int length : new int[] {2_000_003, 100_003, 1_003}) {
        var random = new SplittableRandom(length);
        Particle[] particles = new Particle[length];
        Arrays.setAll(
            particles,
            i -> new Particle(i, -i, random.nextFloat(), random.nextFloat(), random.nextInt(99)));
        Particle[] ours = new Particle[length];
        Particle[] theirs = new Particle[length];
        try (var context = Context.open(device);
            var cl = new Jocl(device)) {
          double[] millis =
              run.raceInBatches(
                  Run.repeated(TOGETHER, withKiln(context, particles, ours)),
                  Run.repeated(TOGETHER, withJocl(cl, particles, theirs)));
          String name = "records as structs, " + length;
          run.report(name, device.name(), "JOCL", millis[0] / TOGETHER, millis[1] / TOGETHER, 1);
        }
        Run.check(
            ours[0].age() == particles[0].age() + 1 && Arrays.equals(ours, theirs), "structs");
      }
    }
  }

  private static Run.Task withKiln(Context context, Particle[] from, Particle[] to) {
    Buffer<Particle[]> in = context.allocate(TYPE, from.length);
    Buffer<Particle[]> out = context.allocate(TYPE, from.length);
    Launch launch =
        context
            .build(StepJob.KERNELS)
            .kernel("advance")
            .bind(in, out, from.length)
            .over(from.length);
    return () -> {
      in.write(from);
      launch.run();
      out.read(to);
    };
  }

  private static Run.Task withJocl(Jocl cl, Particle[] from, Particle[] to) {
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(BYTES * from.length).order(ByteOrder.nativeOrder());
    cl_mem in = cl.buffer(bytes.capacity());
    cl_mem out = cl.buffer(bytes.capacity());
    cl_kernel kernel = cl.kernel(StepJob.KERNELS.expand().text(), "advance", in, out, from.length);
    return () -> {
      for (int i = 0, at = 0; i < from.length; i++, at += BYTES) {
        Particle p = from[i];
        bytes.putFloat(at, p.x()).putFloat(at + 4, p.y());
        bytes.putFloat(at + 8, p.dx()).putFloat(at + 12, p.dy()).putInt(at + 16, p.age());
      }
      cl.write(in, Pointer.to(bytes), bytes.capacity());
      cl.launchRounded(kernel, from.length, 1);
      cl.read(out, Pointer.to(bytes), bytes.capacity());
      for (int i = 0, at = 0; i < to.length; i++, at += BYTES) {
        to[i] =
            new Particle(
                bytes.getFloat(at),
                bytes.getFloat(at + 4),
                bytes.getFloat(at + 8),
                bytes.getFloat(at + 12),
                bytes.getInt(at + 16));
      }
    };
  }
}
