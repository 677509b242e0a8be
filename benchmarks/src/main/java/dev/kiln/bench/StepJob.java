package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Launch;
import dev.kiln.PinnedBuffer;
import dev.kiln.Type;
import dev.kiln.source.Source;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** The smallest whole job: an array goes up, a kernel makes 3x + 1, and an array comes down. */
final class StepJob<A> {
  static final Source KERNELS = Source.resource(StepJob.class, "wide.cl");

  private final A input;
  private final A peerOutput;
  private final A output;
  private final Type<A> type;
  private final int length;
  private @Nullable MemorySegment pinnedOutput;

  /** Whole numbers below 40, for which every engine's result is exact. */
  StepJob(Type<A> type, int length) {
    this.type = type;
    this.length = length;
    input = type.newArray(length);
    output = type.newArray(length);
    peerOutput = type.newArray(length);
    var random = new SplittableRandom(length);
    long slots = (long) length * type.lanes();
    for (int i = 0; i < slots; i++) {
      int value = random.nextInt(40);
      switch (input) {
        case byte[] all -> all[i] = (byte) value;
        case short[] all ->
            all[i] = type == Type.HALF ? Float.floatToFloat16(value) : (short) value;
        case int[] all -> all[i] = value;
        case long[] all -> all[i] = value;
        case float[] all -> all[i] = value;
        default -> ((double[]) input)[i] = value;
      }
    }
  }

  String kernel() {
    return "step_" + type;
  }

  Run.Task withKiln(Context context) {
    Buffer<A> in = context.allocate(type, length);
    Buffer<A> out = context.allocate(type, length);
    Launch launch = context.build(KERNELS).kernel(kernel()).bind(in, out, length).over(length);
    return () -> {
      in.write(input);
      launch.run();
      out.read(output);
    };
  }

  /** The job on data that lives in pinned buffers, as Aparapi's lives in pinned arrays. */
  Run.Task inPinnedBuffers(Context context) {
    PinnedBuffer<A> in = context.allocatePinned(type, length);
    PinnedBuffer<A> out = context.allocatePinned(type, length);
    in.memory().copyFrom(type.memoryOf(input));
    pinnedOutput = out.memory();
    Launch launch = context.build(KERNELS).kernel(kernel()).bind(in, out, length).over(length);
    return () -> {
      in.upload();
      launch.run();
      out.download().await();
    };
  }

  Run.Task withJocl(Jocl cl) {
    long bytes = type.byteSize(length);
    cl_mem in = cl.buffer(bytes);
    cl_mem out = cl.buffer(bytes);
    cl_kernel kernel = cl.kernel(KERNELS.expand().text(), kernel(), in, out, length);
    Pointer from = Jocl.pointer(input);
    Pointer to = Jocl.pointer(peerOutput);
    return () -> {
      cl.write(in, from, bytes);
      cl.launchRounded(kernel, length, 1);
      cl.read(out, to, bytes);
    };
  }

  void check() {
    MemorySegment zeros = type.memoryOf(type.newArray(1));
    boolean written = type.memoryOf(output).asSlice(type.byteSize(length - 1)).mismatch(zeros) >= 0;
    Run.check(pinnedOutput == null || pinnedOutput.mismatch(type.memoryOf(output)) < 0, "pinned");
    Run.check(written && Objects.deepEquals(output, peerOutput), this.toString());
  }

  @Override
  public String toString() {
    return "job on " + type + ", " + length;
  }
}
