package dev.kiln;

import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.runtime.Allocation;
import dev.kiln.internal.runtime.Holdings;
import dev.kiln.internal.runtime.Lease;
import dev.kiln.internal.runtime.Workspace;
import dev.kiln.internal.transfer.Box;
import dev.kiln.internal.transfer.ImageAllocations;

/**
 * Pixels that kernels read through samplers and write with conversion. It is the {@link Region} of
 * all its pixels, and commands on it are ordered as those on a {@link Buffer} are. Any use after
 * the image or its context is closed throws {@link IllegalStateException}.
 *
 * <p>A large transfer may borrow a buffer of the same size on the device.
 *
 * @param <A> the array type of the channels, such as {@code float[]}
 * @see Context#allocateImage
 * @see BufferedImages
 */
public final class Image<A> extends Region<A> implements AutoCloseable {
  private static final Lease.Release DESTROY =
      new Lease.Release() {
        @Override
        public void release(Holdings holdings, Allocation memory) {
          holdings.destroy(memory);
        }

        @Override
        public boolean mustWait(Allocation memory) {
          return false;
        }
      };

  private final ImageFormat format;
  private final ImageShape shape;

  private Image(Buffer<A> memory, ImageFormat format, ImageShape shape) {
    super(memory, Box.of(memory.slice, format, shape));
    this.format = format;
    this.shape = shape;
  }

  static <A> Image<A> allocate(
      Context context, Type<A> pixel, ImageFormat format, ImageShape shape) {
    Image<A> image = allocateUninitialized(context, pixel, format, shape);
    try (Buffer<A> zeros = context.allocate(pixel, image.length())) {
      image.copyFrom(zeros);
      return image;
    } catch (RuntimeException e) {
      image.close();
      throw e;
    }
  }

  static <A> Image<A> allocateUninitialized(
      Context context, Type<A> pixel, ImageFormat format, ImageShape shape) {
    Type<?> stored = format.pixelType();
    if (pixel.isStruct()
        || pixel.lanes() != stored.lanes()
        || !pixel.scalar.sharesStorageWith(stored.scalar)) {
      throw new IllegalArgumentException(
          "a pixel of " + format + " is a " + stored + ", not a " + pixel);
    }
    for (ClDevice device : context.workspace.driverContext.devices) {
      ImageAllocations.check(device, format, shape);
    }
    long[] extent = Box.extent(shape);
    long length = extent[0] * extent[1] * extent[2];
    Workspace workspace = context.workspace;
    synchronized (workspace.scheduler) {
      workspace.scheduler.checkOpen();
      Allocation allocation =
          ImageAllocations.create(context.queues, format, shape, pixel.byteSize(length));
      allocation.layeredLine = shape.dimensions() == 1 && shape.layers() > 0;
      allocation.description = "Image<" + format + ">[" + shape + "]";
      return new Image<>(Buffer.owning(context, allocation, pixel, length, DESTROY), format, shape);
    }
  }

  /** How the pixels are stored. */
  public ImageFormat format() {
    return format;
  }

  /** The size, and the kind of parameter that takes it. */
  public ImageShape shape() {
    return shape;
  }

  /** The end of the commands issued on this image so far. */
  public Completion completion() {
    return memory.completion();
  }

  /**
   * Frees the image without waiting for the device; commands already issued still run. Closing
   * again does nothing.
   */
  @Override
  public void close() {
    memory.slice.free();
  }

  @Override
  public String toString() {
    return memory.toString();
  }

  /** The parameter type that takes it. */
  String typeName() {
    return format.order() == ImageFormat.Order.DEPTH
        ? shape.typeName().replace("_t", "_depth_t")
        : shape.typeName();
  }
}
