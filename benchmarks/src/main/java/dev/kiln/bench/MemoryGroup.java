package dev.kiln.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.Access;
import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Region;
import dev.kiln.SvmBuffer;
import dev.kiln.Type;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** What a program does with memory besides plain transfers. Each is timed until it is complete. */
final class MemoryGroup {
  private final Run run;
  private final Context context;
  private final Jocl cl;
  private final int side;
  private final int length;
  private final long bytes;
  private final int[] values;
  private final Buffer<int[]> ours;
  private final cl_mem theirs;

  /** The buffers hold a square of ints. */
  private MemoryGroup(Run run, Context context, Jocl cl, int side) {
    this.run = run;
    this.context = context;
    this.cl = cl;
    this.side = side;
    length = side * side;
    bytes = 4L * length;
    values = new SplittableRandom(side).ints(length).toArray();
    ours = context.copyOf(values);
    theirs = cl.buffer(bytes);
    cl.write(theirs, Pointer.to(values), bytes);
  }

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      for (int side : new int[] {33, 2001}) {
        try (var context = Context.open(device);
            var cl = new Jocl(device)) {
          var group = new MemoryGroup(run, context, cl, side);
          group.temporary();
          group.rectangle();
          group.mapping();
          group.fillAndCopy();
          if (!device.capabilities().svm().isEmpty()) {
            group.sharedVirtual();
          }
        }
      }
    }
  }

  /** Times the two, which must leave the same contents in their buffers. */
  private void compare(String name, Run.Task kiln, Run.Task jocl) throws Exception {
    run.againstJocl(
        name + ", " + length + " ints",
        context.device(),
        () -> {
          kiln.run();
          context.finish();
        },
        () -> {
          jocl.run();
          CL.clFinish(cl.queue);
        });
    int[] expected = new int[length];
    cl.read(theirs, Pointer.to(expected), bytes);
    Run.check(Arrays.equals(ours.toArray(), expected), name);
  }

  private void temporary() throws Exception {
    Kernel step = context.build(StepJob.KERNELS).kernel("step_int");
    cl_kernel kernel =
        cl.kernel(StepJob.KERNELS.expand().text(), "step_int", theirs, theirs, length);
    compare(
        "allocate, bind, launch, free",
        () -> {
          try (Buffer<int[]> out = context.allocateUninitialized(Type.INT, length)) {
            step.bind(ours, out, length).over(length).run();
          }
        },
        () -> {
          cl_mem out = CL.clCreateBuffer(cl.context, CL.CL_MEM_READ_WRITE, bytes, null, null);
          CL.clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(out));
          cl.launchRounded(kernel, length, 1);
          CL.clReleaseMemObject(out);
        });
  }

  /** Moves the middle of the square, by way of an array, to its corner. */
  private void rectangle() throws Exception {
    int half = side / 2;
    Region<int[]> from = ours.rows(side).part(half, half, half, half);
    Region<int[]> to = ours.rows(side).part(0, 0, half, half);
    int[] part = new int[half * half];
    long[] zero = new long[3];
    long[] middle = {4L * half, half, 0};
    long[] size = {4L * half, half, 1};
    long pitch = 4L * side;
    compare(
        "read and write a rectangle",
        () -> {
          from.read(part);
          to.write(part);
        },
        () -> {
          CL.clEnqueueReadBufferRect(
              cl.queue,
              theirs,
              true,
              middle,
              zero,
              size,
              pitch,
              0,
              0,
              0,
              Pointer.to(part),
              0,
              null,
              null);
          CL.clEnqueueWriteBufferRect(
              cl.queue,
              theirs,
              true,
              zero,
              zero,
              size,
              pitch,
              0,
              0,
              0,
              Pointer.to(part),
              0,
              null,
              null);
        });
  }

  private void mapping() throws Exception {
    compare(
        "write through a mapping",
        () -> {
          try (Mapping mapping = ours.map(Access.WRITE)) {
            MemorySegment.copy(values, 0, mapping.memory(), JAVA_INT, 0, length);
          }
        },
        () -> {
          long flags = CL.CL_MAP_WRITE_INVALIDATE_REGION;
          ByteBuffer mapped =
              CL.clEnqueueMapBuffer(cl.queue, theirs, true, flags, 0, bytes, 0, null, null, null);
          mapped.order(ByteOrder.nativeOrder()).asIntBuffer().put(values);
          CL.clEnqueueUnmapMemObject(cl.queue, theirs, mapped, 0, null, null);
        });
  }

  private void fillAndCopy() throws Exception {
    Buffer<int[]> source = context.allocate(Type.INT, length);
    cl_mem peerSource = cl.buffer(bytes);
    Pointer pattern = Pointer.to(new int[] {12_345});
    compare(
        "fill and copy",
        () -> {
          source.fill(12_345);
          source.copyTo(ours);
        },
        () -> {
          CL.clEnqueueFillBuffer(cl.queue, peerSource, pattern, 4, 0, bytes, 0, null, null);
          CL.clEnqueueCopyBuffer(cl.queue, peerSource, theirs, 0, 0, bytes, 0, null, null);
        });
  }

  private void sharedVirtual() throws Exception {
    SvmBuffer<int[]> shared = context.allocateSvm(Type.INT, length);
    var launch =
        context.build(StepJob.KERNELS).kernel("step_int").bind(shared, ours, length).over(length);
    Pointer peerShared = CL.clSVMAlloc(cl.context, CL.CL_MEM_READ_WRITE, bytes, 0);
    cl_kernel kernel =
        cl.kernel(StepJob.KERNELS.expand().text(), "step_int", theirs, theirs, length);
    CL.clSetKernelArgSVMPointer(kernel, 0, peerShared);
    compare(
        "write shared virtual memory and launch",
        () -> {
          shared.buffer().write(values);
          launch.run();
        },
        () -> {
          long flags = CL.CL_MAP_WRITE_INVALIDATE_REGION;
          CL.clEnqueueSVMMap(cl.queue, true, flags, peerShared, bytes, 0, null, null);
          peerShared
              .getByteBuffer(0, bytes)
              .order(ByteOrder.nativeOrder())
              .asIntBuffer()
              .put(values);
          CL.clEnqueueSVMUnmap(cl.queue, peerShared, 0, null, null);
          cl.launchRounded(kernel, length, 1);
        });
    CL.clSVMFree(cl.context, peerShared);
  }
}
