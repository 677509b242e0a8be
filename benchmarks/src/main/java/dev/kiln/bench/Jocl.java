package dev.kiln.bench;

import dev.kiln.Device;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** A JOCL context and queue on one of Kiln's devices, with what was created in it. */
final class Jocl implements AutoCloseable {
  /** The multiple to which an expert rounds a range up, so that the driver can make full groups. */
  static final int GROUP = 256;

  final cl_device_id device;
  final cl_context context;
  final cl_command_queue queue;
  private final List<Runnable> releases = new ArrayList<>();

  Jocl(Device kilnDevice) {
    this(find(id -> id.getNativePointer() == kilnDevice.handle()));
  }

  /** Finds the device without Kiln. */
  Jocl(String deviceName) {
    this(find(id -> nameOf(id).contains(deviceName)));
  }

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  private Jocl(cl_device_id device) {
    this.device = device;
    CL.setExceptionsEnabled(true);
    context = CL.clCreateContext(null, 1, new cl_device_id[] {device}, null, null, null);
    queue = CL.clCreateCommandQueue(context, device, 0, null);
  }

  @SuppressWarnings("deprecation") // As above.
  private Jocl(Jocl parent) {
    device = parent.device;
    context = parent.context;
    CL.clRetainContext(context);
    queue = CL.clCreateCommandQueue(context, device, 0, null);
  }

  /** This context for another thread. It is closed with this one. */
  Jocl withAnotherQueue() {
    var other = new Jocl(this);
    releases.add(other::close);
    return other;
  }

  static Pointer pointer(Object array) {
    return switch (array) {
      case byte[] all -> Pointer.to(all);
      case short[] all -> Pointer.to(all);
      case int[] all -> Pointer.to(all);
      case long[] all -> Pointer.to(all);
      case float[] all -> Pointer.to(all);
      default -> Pointer.to((double[]) array);
    };
  }

  static long rounded(long items) {
    return items < GROUP ? Math.ceilDiv(items, 64) * 64 : Math.ceilDiv(items, GROUP) * GROUP;
  }

  private static String nameOf(cl_device_id device) {
    byte[] name = new byte[1024];
    CL.clGetDeviceInfo(device, CL.CL_DEVICE_NAME, name.length, Pointer.to(name), null);
    return new String(name, StandardCharsets.UTF_8);
  }

  private static cl_device_id find(Predicate<cl_device_id> wanted) {
    CL.setExceptionsEnabled(false); // A platform may have no devices.
    var platforms = new cl_platform_id[16];
    int[] count = new int[1];
    CL.clGetPlatformIDs(platforms.length, platforms, count);
    for (int p = 0; p < count[0]; p++) {
      var devices = new cl_device_id[16];
      int[] found = new int[1];
      int status =
          CL.clGetDeviceIDs(platforms[p], CL.CL_DEVICE_TYPE_ALL, devices.length, devices, found);
      // After an error, JOCL's count is whatever was on the stack.
      for (int d = 0; status == CL.CL_SUCCESS && d < found[0]; d++) {
        if (wanted.test(devices[d])) {
          return devices[d];
        }
      }
    }
    throw new IllegalStateException("JOCL does not see the device");
  }

  cl_mem buffer(long flags, long bytes) {
    cl_mem memory = CL.clCreateBuffer(context, flags, bytes, null, null);
    releases.add(() -> CL.clReleaseMemObject(memory));
    return memory;
  }

  cl_mem buffer(long bytes) {
    return buffer(CL.CL_MEM_READ_WRITE, bytes);
  }

  /** A 2D image with four channels of the given type. */
  cl_mem image(int channelType, int width, int height) {
    var format = new cl_image_format();
    format.image_channel_order = CL.CL_RGBA;
    format.image_channel_data_type = channelType;
    var shape = new cl_image_desc();
    shape.image_type = CL.CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = width;
    shape.image_height = height;
    cl_mem memory = CL.clCreateImage(context, CL.CL_MEM_READ_WRITE, format, shape, null, null);
    releases.add(() -> CL.clReleaseMemObject(memory));
    return memory;
  }

  /** A kernel with its arguments set: buffers, ints and floats. */
  cl_kernel kernel(String source, String name, Object... arguments) {
    cl_program program =
        CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
    CL.clBuildProgram(program, 0, null, null, null, null);
    cl_kernel kernel = CL.clCreateKernel(program, name, null);
    CL.clReleaseProgram(program);
    releases.add(() -> CL.clReleaseKernel(kernel));
    for (int i = 0; i < arguments.length; i++) {
      switch (arguments[i]) {
        case cl_mem memory -> CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to(memory));
        case Float value ->
            CL.clSetKernelArg(kernel, i, Sizeof.cl_float, Pointer.to(new float[] {value}));
        case Object value ->
            CL.clSetKernelArg(kernel, i, Sizeof.cl_int, Pointer.to(new int[] {(Integer) value}));
      }
    }
    return kernel;
  }

  void write(cl_mem memory, Pointer from, long bytes) {
    CL.clEnqueueWriteBuffer(queue, memory, true, 0, bytes, from, 0, null, null);
  }

  void read(cl_mem memory, Pointer to, long bytes) {
    CL.clEnqueueReadBuffer(queue, memory, true, 0, bytes, to, 0, null, null);
  }

  /** Launches with the driver's choice of local size. */
  void launch(cl_kernel kernel, long... global) {
    CL.clEnqueueNDRangeKernel(queue, kernel, global.length, null, global, null, 0, null, null);
  }

  /** Launches a kernel that ignores the items past {@code width}. */
  void launchRounded(cl_kernel kernel, long width, long height) {
    launch(kernel, height == 1 ? new long[] {rounded(width)} : new long[] {rounded(width), height});
  }

  void finish() {
    CL.clFinish(queue);
  }

  @Override
  public void close() {
    finish();
    releases.forEach(Runnable::run);
    CL.clReleaseCommandQueue(queue);
    CL.clReleaseContext(context);
  }
}
