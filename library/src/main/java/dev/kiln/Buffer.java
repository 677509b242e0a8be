package dev.kiln;

import dev.kiln.internal.runtime.Allocation;
import dev.kiln.internal.runtime.Lease;
import dev.kiln.internal.runtime.Slice;
import dev.kiln.internal.transfer.DeviceCopies;
import dev.kiln.internal.transfer.NioBuffers;
import dev.kiln.internal.transfer.Transfers;
import dev.kiln.internal.types.Payload;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Typed memory on a device. Commands on it take effect in the order that they were issued, from any
 * thread. Host memory passed to a method is free for reuse when the method returns.
 *
 * <p>Transfers cover the whole buffer; use {@link #slice} for a part. Any use after the buffer or
 * its context is closed throws {@link IllegalStateException}.
 *
 * <p>A call that meets another thread's large transfer of this buffer waits for that to end. The
 * pinned blocks that a burst of transfers needed are given up once 1,024 transfers have done
 * without them, but for 16 of each size. On PoCL's CPU devices, most transfers and mappings need no
 * command, for up to 1,024 buffers in a process, unless the context is observed or another binding
 * shares the buffer.
 *
 * @param <A> the array type of the elements, such as {@code float[]}
 */
public final class Buffer<A> implements AutoCloseable {
  final Context context;
  final Slice slice;
  private final Type<A> type;

  Buffer(Context context, Type<A> type, Slice slice) {
    this.context = context;
    this.type = type;
    this.slice = slice;
  }

  /** The owner of some memory, which {@code release} frees. Call with the scheduler's lock. */
  static <A> Buffer<A> owning(
      Context context, Allocation allocation, Type<A> type, long length, Lease.Release release) {
    return new Buffer<>(
        context, type, new Slice(context.queues, allocation, type, 0, length, release));
  }

  /** The context that made this buffer. */
  public Context context() {
    return context;
  }

  /** How many bytes into its memory this buffer starts: 0 unless it is a slice. */
  public long byteOffset() {
    return slice.byteOffset;
  }

  /** A view of all the memory in which this buffer starts at its {@link #byteOffset}. */
  public Buffer<byte[]> whole() {
    Slice whole = slice.whole();
    return new Buffer<>(context, Type.UCHAR, whole.view(Type.UCHAR, 0, whole.byteSize()));
  }

  /** Whether the two are views of one buffer with at least one byte in common. */
  public boolean overlaps(Buffer<?> other) {
    return slice.overlaps(other.slice);
  }

  /** The type of the elements. */
  public Type<A> type() {
    return type;
  }

  /** The number of elements. */
  public long length() {
    return slice.length;
  }

  /** The size in bytes. */
  public long byteSize() {
    return slice.byteSize();
  }

  /**
   * A view of {@code length} elements from {@code offset}. To pass it to a kernel, its offset in
   * bytes must be a multiple of the device's {@link Capabilities#baseAlignment}.
   */
  public Buffer<A> slice(long offset, long length) {
    Objects.checkFromIndexSize(offset, length, length());
    return new Buffer<>(context, type, slice.view(type, offset * type.byteSize(), length));
  }

  /** A view of the same bytes as another type. */
  public <B> Buffer<B> as(Type<B> other) {
    return new Buffer<>(context, other, slice.view(other, 0, other.lengthOf(byteSize())));
  }

  /** Replaces the contents with the array's. */
  public void write(A array) {
    Transfers.write(slice, type.from(array));
  }

  /** Replaces the contents with the segment's bytes. */
  public void write(MemorySegment memory) {
    Transfers.write(slice, Payload.from(memory));
  }

  /** Replaces the contents with what remains in an NIO buffer, whose position stays. */
  public void write(java.nio.Buffer memory) {
    write(NioBuffers.memoryOf(memory, type));
  }

  /** Copies the contents into the array, once the commands that write them are done. */
  public void read(A array) {
    Transfers.read(slice, type.into(array));
  }

  /** Copies the contents into the segment, once the commands that write them are done. */
  public void read(MemorySegment memory) {
    Transfers.read(slice, Payload.into(memory));
  }

  /** Copies the contents over what remains in an NIO buffer, whose position stays. */
  public void read(java.nio.Buffer memory) {
    read(NioBuffers.memoryOf(memory, type));
  }

  /** The contents as a new array, once the commands that write them are done. */
  public A toArray() {
    A array = type.newArray(length());
    read(array);
    return array;
  }

  /**
   * Queues setting every lane of every element to a number, converted as by {@link Kernel#bind}.
   */
  public void fill(Number value) {
    DeviceCopies.fill(slice.queues, slice, type.element(value));
  }

  /** Queues setting every element to the one whose lanes, or whose record, the array holds. */
  public void fill(A element) {
    DeviceCopies.fill(slice.queues, slice, type.element(element));
  }

  /** Queues a copy to a buffer of the same size and context that does not overlap this one. */
  public void copyTo(Buffer<A> target) {
    DeviceCopies.copy(slice, target.slice);
  }

  /** The contents as rows of {@code width} elements, for copying rectangles in and out. */
  public Region<A> rows(long width) {
    return Region.of(this, width, width == 0 ? 0 : length() / width, 1);
  }

  /** The contents as planes of {@code height} rows, for copying boxes in and out. */
  public Region<A> planes(long width, long height) {
    return Region.of(
        this, width, height, width == 0 || height == 0 ? 0 : length() / width / height);
  }

  /** Opens the contents to the host, once earlier commands on them are done. */
  public Mapping map(Access access) {
    return Mapping.open(this, access);
  }

  /** The end of the commands issued on this buffer so far. */
  public Completion completion() {
    return slice.completion();
  }

  /**
   * Frees the memory without waiting for the device; commands already issued still run. Closing a
   * view ends only that view. Closing again does nothing. Only a buffer that is {@linkplain Interop
   * shared}, and of which a kernel took a slice, waits for its commands.
   */
  @Override
  public void close() {
    slice.close();
  }

  @Override
  public String toString() {
    return slice.toString();
  }
}
