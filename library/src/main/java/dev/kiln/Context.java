package dev.kiln;

import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.runtime.DeviceQueues;
import dev.kiln.internal.runtime.Profiler;
import dev.kiln.internal.runtime.Workspace;
import dev.kiln.internal.transfer.DeviceCopies;
import dev.kiln.internal.transfer.Transfers;
import dev.kiln.internal.types.Payload;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.Source;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Memory, programs and queued work on a device. It is the one thing to close: that waits for the
 * work and frees the rest. Contexts are cheap, since the driver's own context and its built
 * programs are shared within the process. All methods are thread-safe.
 *
 * <p>Commands give the results that they would give one after another, in the order issued; those
 * that touch different memory may overlap. Once queued work has failed, every method but {@link
 * #close} throws {@link DeviceLostException}.
 *
 * <p>In a container that loads Kiln with an application, the shared parts go after 20 seconds with
 * no context open, so undeploying frees them. What is dropped unclosed is freed when some thread
 * next allocates or opens a context, after the garbage collector has found it. An open {@code
 * Mapping} keeps its buffer and context, and an {@code SvmBuffer} stays as long as its context.
 * While a call waits for memory to come free, other threads' calls on the context wait with it.
 */
public final class Context implements AutoCloseable {
  final Workspace workspace;
  final DeviceQueues queues;
  final OpenProgram.Table programs;
  private final List<Context> views;

  private Context(DeviceQueues queues, OpenProgram.Table programs, List<Context> views) {
    this.workspace = queues.workspace;
    this.queues = queues;
    this.programs = programs;
    this.views = views;
  }

  /** Opens a context on one device. */
  public static Context open(Device device) {
    return open(List.of(device));
  }

  /**
   * Opens a context whose buffers are shared by several devices of one platform. It works on the
   * first; {@link #on} gives the others.
   */
  public static Context open(List<Device> devices) {
    return create(List.copyOf(devices), null);
  }

  /**
   * Opens a context that times each build and command. The observer gets the spans one at a time,
   * on whichever thread next waits for the device, and all of them by the end of {@link #close}. It
   * may not close the context.
   */
  public static Context open(List<Device> devices, Consumer<Span> observer) {
    return create(List.copyOf(devices), new Profiler(Objects.requireNonNull(observer)));
  }

  /** A context in another binding's {@code cl_context}. */
  static Context wrapping(Device device, long handle) {
    return viewsOf(
        new Workspace(DriverContext.wrap(checked(List.of(device)).getFirst(), handle), null));
  }

  private static Context create(List<Device> devices, @Nullable Profiler profiler) {
    return viewsOf(new Workspace(DriverContext.acquire(checked(devices)), profiler));
  }

  private static List<ClDevice> checked(List<Device> devices) {
    List<ClDevice> usable = new ArrayList<>();
    if (devices.isEmpty() || new HashSet<>(devices).size() != devices.size()) {
      throw new IllegalArgumentException(
          "a context needs one or more different devices, not " + devices);
    }
    for (Device device : devices) {
      if (!device.platform().equals(devices.getFirst().platform())) {
        throw new IllegalArgumentException(
            devices + " are on different platforms; open a context for each");
      }
      usable.add((ClDevice) device);
      usable.getLast().checkNotRefused();
    }
    return List.copyOf(usable);
  }

  private static Context viewsOf(Workspace workspace) {
    List<Context> views = new ArrayList<>();
    var programs = new OpenProgram.Table();
    for (ClDevice device : workspace.driverContext.devices) {
      views.add(new Context(new DeviceQueues(workspace, device), programs, views));
    }
    return views.getFirst();
  }

  /** The device that this builds for and launches on. */
  public Device device() {
    return queues.device;
  }

  /** All devices that share this context's buffers. */
  public List<Device> devices() {
    return List.copyOf(workspace.driverContext.devices);
  }

  /** This context working on another of its devices. Closing either closes both. */
  public Context on(Device other) {
    int index = devices().indexOf(other);
    if (index < 0) {
      throw new IllegalArgumentException(
          other + " is not among this context's devices: " + devices());
    }
    return views.get(index);
  }

  /** A buffer of {@code length} zeros. */
  public <A> Buffer<A> allocate(Type<A> type, long length) {
    Buffer<A> buffer = allocateUninitialized(type, length);
    return filled(buffer, buffer::close, () -> DeviceCopies.zero(queues, buffer.slice));
  }

  /** A buffer with arbitrary contents, which saves a pass where a kernel writes all of it. */
  public <A> Buffer<A> allocateUninitialized(Type<A> type, long length) {
    return new Buffer<>(this, type, queues.allocate(type, length));
  }

  /** A buffer paired with host memory, both holding zeros, for the fastest transfers. */
  public <A> PinnedBuffer<A> allocatePinned(Type<A> type, long length) {
    return PinnedBuffer.allocate(this, type, length, null);
  }

  /**
   * Shared virtual memory holding zeros, for data with pointers in it.
   *
   * @throws UnsupportedOperationException if a device has none; see {@link Capabilities#svm}
   */
  public <A> SvmBuffer<A> allocateSvm(Type<A> type, long length) {
    return SvmBuffer.allocate(this, type, length);
  }

  /** An image of zeros in the {@linkplain ImageFormat#of(Type) plain format} of its pixels. */
  public <A> Image<A> allocateImage(Type<A> pixel, ImageShape shape) {
    return allocateImage(pixel, ImageFormat.of(pixel), shape);
  }

  /**
   * An image of zeros, whose pixels the host sees as the format's {@link ImageFormat#pixelType}.
   *
   * @throws UnsupportedOperationException if a device has no such images
   * @throws IllegalArgumentException if the shape passes a device's limits
   */
  public <A> Image<A> allocateImage(Type<A> pixel, ImageFormat format, ImageShape shape) {
    return Image.allocate(this, pixel, format, shape);
  }

  /** A buffer of {@code uchar} with the array's contents. */
  public Buffer<byte[]> copyOf(byte[] array) {
    return copyOf(Type.UCHAR, array);
  }

  /** A buffer of {@code short} with the array's contents. */
  public Buffer<short[]> copyOf(short[] array) {
    return copyOf(Type.SHORT, array);
  }

  /** A buffer of {@code int} with the array's contents. */
  public Buffer<int[]> copyOf(int[] array) {
    return copyOf(Type.INT, array);
  }

  /** A buffer of {@code long} with the array's contents. */
  public Buffer<long[]> copyOf(long[] array) {
    return copyOf(Type.LONG, array);
  }

  /** A buffer of {@code float} with the array's contents. */
  public Buffer<float[]> copyOf(float[] array) {
    return copyOf(Type.FLOAT, array);
  }

  /** A buffer of {@code double} with the array's contents. */
  public Buffer<double[]> copyOf(double[] array) {
    return copyOf(Type.DOUBLE, array);
  }

  /** A buffer of any type with the array's contents. */
  public <A> Buffer<A> copyOf(Type<A> type, A array) {
    return copyOf(type, type.from(array));
  }

  /** A buffer of any type with the segment's bytes. */
  public <A> Buffer<A> copyOf(Type<A> type, MemorySegment memory) {
    return copyOf(type, Payload.from(memory));
  }

  private <A> Buffer<A> copyOf(Type<A> type, Payload contents) {
    Buffer<A> buffer = allocateUninitialized(type, type.lengthOf(contents.bytes()));
    return filled(buffer, buffer::close, () -> Transfers.fill(buffer.slice, contents));
  }

  /**
   * Returns new memory after its first use, which is where some drivers find that they have none.
   */
  static <M> M filled(M memory, Runnable close, Runnable fill) {
    try {
      fill.run();
      return memory;
    } catch (RuntimeException e) {
      close.run();
      throw e;
    }
  }

  /**
   * Builds a program for this context's device, or finds it already built.
   *
   * @throws BuildException if it does not compile
   * @throws IllegalArgumentException if the device cannot honour one of its options
   */
  public Program build(Source source) {
    return Program.build(this, source, true);
  }

  /** Compiles a variant that will not be wanted again, and keeps it out of Kiln's caches. */
  public Program buildUncached(Source source) {
    return Program.build(this, source, false);
  }

  /** Builds like {@link #build}, on another thread. It fails if the context closes first. */
  public CompletableFuture<Program> buildAsync(Source source) {
    return Program.buildAsync(this, Objects.requireNonNull(source, "source"));
  }

  /** Builds for all {@link #devices} at once, and returns their programs in that order. */
  public List<Program> buildOnAll(Source source) {
    return Program.buildOnAll(this, source);
  }

  /**
   * Builds a program from a SPIR-V module, with the same caches as {@link #build}.
   *
   * @throws UnsupportedOperationException if the device has no {@link Capabilities#ilVersions}
   * @throws IllegalArgumentException if it is not a whole module for OpenCL that suits the device
   */
  public Program loadSpirV(byte[] module, BuildOptions options) {
    return Program.loadSpirV(this, module, options);
  }

  /** One of the device's {@link Capabilities#builtInKernels}, by its whole name. */
  public Kernel builtInKernel(String name) {
    return Program.builtIn(this, name);
  }

  /** Sets the {@link Span#label} of the commands that follow. It does nothing unless observed. */
  public void label(String label) {
    Profiler profiler = workspace.scheduler.profiler;
    if (profiler != null) {
      synchronized (workspace.scheduler) {
        profiler.label = label;
      }
    }
  }

  /** Blocks until all commands issued so far are done. Even if it throws, none is still running. */
  public void finish() {
    try {
      completion().await();
    } catch (OpenClException e) {
      workspace.settle();
      throw e;
    }
  }

  /** The end of all commands issued so far. */
  public Completion completion() {
    try {
      return workspace.scheduler.everything();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Waits for all commands, then frees all that the context owns. Closing again does nothing. */
  @Override
  public void close() {
    workspace.close();
  }

  @Override
  public String toString() {
    return "Context on " + device();
  }
}
