package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.ForeignObjects;
import dev.kiln.internal.runtime.Allocation;
import dev.kiln.internal.runtime.Lease;
import dev.kiln.internal.runtime.Queue;
import dev.kiln.internal.runtime.Scheduler;
import dev.kiln.internal.runtime.Slice;
import java.util.NoSuchElementException;

/**
 * Passes raw OpenCL handles between Kiln and another binding, such as JOCL or LWJGL, so that a
 * program can move over one piece at a time.
 *
 * <p><b>Ownership.</b> Each side holds references of its own, and either may let go first. A {@code
 * retain} or {@code create} method gives the caller one reference to release, as {@code
 * clCreate...} does. A {@code wrap} method takes one for Kiln and leaves the caller's alone.
 *
 * <p><b>Order.</b> Share one queue, by {@link #wrapQueue} or {@link #retainQueue}. All of Kiln's
 * commands on a wrapped or retained buffer go to that queue, so those of both sides take effect in
 * the order issued, and {@link Context#finish}, {@link Context#close} and {@link Buffer#completion}
 * cover both. Kiln cannot see any other queue: as between any two in OpenCL, finish one side's work
 * on a buffer before the other side uses it.
 *
 * <p>A handle must be a live object of the kind that is asked for. Drivers crash on others.
 *
 * <p>On PoCL, Kiln keeps a reference to a retained buffer until yours are gone, and frees its
 * storage within a second after that. Where something is refused, use {@code wrapContext} in place
 * of an out-of-order queue or of one queue for several devices. Copy an image, or a pinned or
 * shared virtual buffer, to a plain buffer. Make sub-devices with {@code Device.split}, since Kiln
 * knows no others.
 */
public final class Interop {
  private Interop() {}

  /**
   * The device whose {@link Device#handle} is this {@code cl_device_id}.
   *
   * @throws NoSuchElementException if it is not among {@link Devices#all}
   */
  public static Device device(long device) {
    for (Device known : Devices.all()) {
      if (known.handle() == device) {
        return known;
      }
    }
    throw new NoSuchElementException(
        "the cl_device_id 0x%x is none of %s; for a sub-device, use Device.split"
            .formatted(device, Devices.all()));
  }

  /**
   * A context that works on a {@code cl_command_queue} of this device, in that queue's {@code
   * cl_context}.
   *
   * @throws IllegalArgumentException if the queue is out of order, or another device's
   */
  public static Context wrapQueue(Device device, long queue) {
    Context context =
        Context.wrapping(device, ForeignObjects.contextOfQueue((ClDevice) device, queue));
    try {
      context.queues.adoptQueue(queue);
      return context;
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  /**
   * A context that works in a {@code cl_context}, on one of its devices and on queues of its own.
   * Unless you go on to use {@link #retainQueue}, prefer {@link #wrapQueue}, which orders the
   * commands of both sides.
   *
   * @throws IllegalArgumentException if the device is not in that context
   */
  public static Context wrapContext(Device device, long context) {
    ForeignObjects.checkContext((ClDevice) device, context);
    return Context.wrapping(device, context);
  }

  /**
   * A buffer over all of a {@code cl_mem}, which may be a sub-buffer.
   *
   * @throws IllegalArgumentException if it is no buffer, is of another {@code cl_context}, or is
   *     not a whole number of elements
   */
  public static <A> Buffer<A> wrapBuffer(Context context, long memory, Type<A> type) {
    synchronized (context.workspace.scheduler) {
      context.workspace.scheduler.checkOpen();
      ForeignObjects.Extent extent =
          ForeignObjects.extentOf(context.workspace.driverContext, memory);
      long length = type.lengthOf(extent.bytes());
      // It has no capacity, since the pool counts only the memory that it made.
      var allocation = new Allocation(retain(context, Call.RETAIN_MEM_OBJECT, extent.whole()), 0);
      allocation.shared = true;
      allocation.access = extent.access();
      return new Buffer<>(
          context,
          type,
          new Slice(context.queues, allocation, type, extent.offset(), length, Lease.TO_POOL));
    }
  }

  /** The {@code cl_context}, for the caller to release. */
  public static long retainContext(Context context) {
    synchronized (context.workspace.scheduler) {
      context.workspace.scheduler.checkOpen();
      return retain(context, Call.RETAIN_CONTEXT, context.workspace.driverContext.handle());
    }
  }

  /**
   * The in-order {@code cl_command_queue} on which kernels run, for the caller to release.
   *
   * @throws IllegalArgumentException if the context has several devices, so that no one queue could
   *     order its commands
   */
  public static long retainQueue(Context context) {
    if (context.devices().size() > 1) {
      throw new IllegalArgumentException(
          "a queue can be shared by a context on 1 device, but this one is on "
              + context.devices().size()
              + "; use wrapContext to make a context for each");
    }
    synchronized (context.workspace.scheduler) {
      context.workspace.scheduler.checkOpen();
      Queue queue = context.queues.compute.first();
      queue.shared = true;
      return retain(context, Call.RETAIN_COMMAND_QUEUE, queue.handle);
    }
  }

  /**
   * A {@code cl_mem} that starts at the buffer's first element, for the caller to release. It may
   * be longer than the buffer. This waits for the buffer's commands so far, and Kiln never reuses
   * the memory for another buffer.
   *
   * @throws IllegalArgumentException for a pinned or shared virtual buffer, whose host memory would
   *     go before the handle does, and for a slice that is empty or that a kernel could not take
   */
  public static long retainBuffer(Buffer<?> buffer) {
    Context context = buffer.context;
    long alignment = context.device().capabilities().baseAlignment();
    if (!buffer.slice.ownsMemory()) {
      throw new IllegalArgumentException(
          buffer + " is tied to host memory that closing frees; copy it to a plain buffer");
    }
    if (buffer.byteOffset() != 0
        && (buffer.byteOffset() % alignment != 0 || buffer.length() == 0)) {
      throw new IllegalArgumentException(
          "a slice must have elements and start at a multiple of %d bytes, but %s starts at %d"
              .formatted(alignment, buffer, buffer.byteOffset()));
    }
    Completion earlier;
    synchronized (context.workspace.scheduler) {
      buffer.slice.checkUsable();
      earlier = buffer.completion();
      buffer.slice.allocation.shared = true;
    }
    earlier.await(); // They may be on a transfer queue, which the other side cannot follow.
    synchronized (context.workspace.scheduler) {
      buffer.slice.checkUsable();
      return retain(context, Call.RETAIN_MEM_OBJECT, buffer.slice.kernelHandle(/* apart= */ false));
    }
  }

  /**
   * The {@code cl_program}, for the caller to release. Other builds of the same source share it, so
   * do not build it again.
   */
  public static long retainProgram(Program program) {
    synchronized (program.context.workspace.scheduler) {
      program.checkOpen();
      return retain(program.context, Call.RETAIN_PROGRAM, program.built.handle);
    }
  }

  /**
   * A new {@code cl_kernel} for the same function, for the caller to release. Its arguments are its
   * own, so setting them cannot disturb a {@link Launch}.
   */
  public static long createKernel(Kernel kernel) {
    Scheduler scheduler = kernel.program.context.workspace.scheduler;
    synchronized (scheduler) {
      scheduler.checkOpen();
      kernel.program.checkKernelsLive();
      return kernel.inDriver.create();
    }
  }

  private static long retain(Context context, Call call, long handle) {
    context.queues.device.call(call, handle);
    return handle;
  }
}
