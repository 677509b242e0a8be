import static org.jocl.CL.CL_MEM_COPY_HOST_PTR;
import static org.jocl.CL.CL_MEM_READ_WRITE;
import static org.jocl.CL.clBuildProgram;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateCommandQueue;
import static org.jocl.CL.clCreateContext;
import static org.jocl.CL.clCreateKernel;
import static org.jocl.CL.clCreateProgramWithSource;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clEnqueueReadBuffer;
import static org.jocl.CL.clReleaseCommandQueue;
import static org.jocl.CL.clReleaseContext;
import static org.jocl.CL.clReleaseKernel;
import static org.jocl.CL.clReleaseMemObject;
import static org.jocl.CL.clReleaseProgram;
import static org.jocl.CL.clSetKernelArg;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Interop;
import dev.kiln.Program;
import dev.kiln.Type;
import dev.kiln.select.Selector;
import dev.kiln.source.Source;
import java.lang.reflect.Field;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/**
 * One program in four states on its way from JOCL to Kiln. Each squares some numbers, subtracts 1
 * and gives the same result. Both sides use one queue, so neither has to wait for the other.
 *
 * <pre>java --enable-native-access=ALL-UNNAMED -cp kiln.jar:jocl.jar FromJocl.java</pre>
 */
final class FromJocl {
  private static final String KERNELS =
      """
      kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }
      kernel void decrement(global float* x) { x[get_global_id(0)] -= 1; }
      """;

  public static void main(String[] args) {
    // Kiln goes first, so that it can keep the drivers off the JVM's signal handlers.
    Device device = Selector.standard().best();
    CL.setExceptionsEnabled(true);
    float[] numbers = {1, 2, 3, 4};
    System.out.println("1. all JOCL: " + Arrays.toString(allJocl(device, numbers)));
    System.out.println("2. one kernel moved: " + Arrays.toString(oneKernelMoved(device, numbers)));
    System.out.println("3. one kernel left: " + Arrays.toString(oneKernelLeft(device, numbers)));
    System.out.println("4. all Kiln: " + Arrays.toString(allKiln(device, numbers)));
  }

  private static float[] allJocl(Device device, float[] numbers) {
    try (var jocl = new JoclJob(device, numbers)) {
      jocl.run("square");
      jocl.run("decrement");
      return jocl.read();
    }
  }

  /** JOCL still makes and releases everything. Kiln wraps its queue and its buffer. */
  private static float[] oneKernelMoved(Device device, float[] numbers) {
    try (var jocl = new JoclJob(device, numbers);
        var kiln = Interop.wrapQueue(device, jocl.queue.getNativePointer())) {
      Buffer<float[]> x = Interop.wrapBuffer(kiln, jocl.memory.getNativePointer(), Type.FLOAT);
      jocl.run("square");
      kiln.build(Source.of(KERNELS)).kernel("decrement").bind(x).over(x.length()).run();
      return jocl.read();
    }
  }

  /** Kiln makes everything. The JOCL code that is left takes handles, and releases them. */
  private static float[] oneKernelLeft(Device device, float[] numbers) {
    try (var kiln = Context.open(device)) {
      Program program = kiln.build(Source.of(KERNELS));
      Buffer<float[]> x = kiln.copyOf(numbers);

      var queue = holding(new cl_command_queue(), Interop.retainQueue(kiln));
      var square = holding(new cl_kernel(), Interop.createKernel(program.kernel("square")));
      var memory = holding(new cl_mem(), Interop.retainBuffer(x));
      launch(queue, square, memory, x.length());
      clReleaseMemObject(memory);
      clReleaseKernel(square);
      clReleaseCommandQueue(queue);

      program.kernel("decrement").bind(x).over(x.length()).run();
      return x.toArray();
    }
  }

  private static float[] allKiln(Device device, float[] numbers) {
    try (var kiln = Context.open(device)) {
      Program program = kiln.build(Source.of(KERNELS));
      Buffer<float[]> x = kiln.copyOf(numbers);
      program.kernel("square").bind(x).over(x.length()).run();
      program.kernel("decrement").bind(x).over(x.length()).run();
      return x.toArray();
    }
  }

  /** JOCL gives out its handles, but has no public way to take one in. */
  private static <T extends NativePointerObject> T holding(T empty, long handle) {
    try {
      Field pointer = NativePointerObject.class.getDeclaredField("nativePointer");
      pointer.setAccessible(true);
      pointer.setLong(empty, handle);
      return empty;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this needs JOCL 2.0", e);
    }
  }

  private static void launch(cl_command_queue queue, cl_kernel kernel, cl_mem memory, long items) {
    clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(memory));
    clEnqueueNDRangeKernel(queue, kernel, 1, null, new long[] {items}, null, 0, null, null);
  }

  /** The program as it was. */
  private static final class JoclJob implements AutoCloseable {
    final cl_context context;
    final cl_command_queue queue;
    final cl_program program;
    final cl_mem memory;
    final int length;

    @SuppressWarnings("deprecation") // What replaces clCreateCommandQueue needs OpenCL 2.0.
    JoclJob(Device device, float[] numbers) {
      var id = holding(new cl_device_id(), device.handle());
      context = clCreateContext(null, 1, new cl_device_id[] {id}, null, null, null);
      queue = clCreateCommandQueue(context, id, 0, null);
      program = clCreateProgramWithSource(context, 1, new String[] {KERNELS}, null, null);
      clBuildProgram(program, 0, null, null, null, null);
      length = numbers.length;
      long flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
      memory = clCreateBuffer(context, flags, 4L * length, Pointer.to(numbers), null);
    }

    void run(String name) {
      cl_kernel kernel = clCreateKernel(program, name, null);
      launch(queue, kernel, memory, length);
      clReleaseKernel(kernel);
    }

    float[] read() {
      float[] result = new float[length];
      clEnqueueReadBuffer(queue, memory, true, 0, 4L * length, Pointer.to(result), 0, null, null);
      return result;
    }

    @Override
    public void close() {
      clReleaseMemObject(memory);
      clReleaseProgram(program);
      clReleaseCommandQueue(queue);
      clReleaseContext(context);
    }
  }
}
