package dev.kiln;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A rectangle or box of an image's pixels, or of a buffer that is seen as {@linkplain Buffer#rows
 * rows}. It is a view, with nothing to close. On the host and in plain buffers its elements lie
 * packed: row after row, then plane after plane.
 *
 * @param <A> the array type of the elements
 */
public sealed class Region<A> permits Image {
  /** For an image, this only keeps the order of commands and guards against closing. */
  final Buffer<A> memory;

  /** Present for an image. */
  final @Nullable ImageFormat pixels;

  /** The size of the whole, and this part's corner and size within it. */
  final long[] whole;

  final long[] origin;
  final long[] size;

  Region(Buffer<A> memory, @Nullable ImageFormat pixels, long[] whole, long[] origin, long[] size) {
    this.memory = memory;
    this.pixels = pixels;
    this.whole = whole;
    this.origin = origin;
    this.size = size;
  }

  static <A> Region<A> of(Buffer<A> buffer, long width, long height, long depth) {
    if (width < 0 || height < 0 || width * height * depth != buffer.length()) {
      throw new IllegalArgumentException(
          "%s is not a whole number of %s"
              .formatted(
                  buffer, depth == 1 ? "rows of " + width : "planes of " + width + " x " + height));
    }
    long[] size = {width, height, depth};
    return new Region<>(buffer, null, size, new long[3], size);
  }

  /** The type of the elements. */
  public Type<A> type() {
    return memory.type();
  }

  /** The elements in a row. */
  public long width() {
    return size[0];
  }

  /** The rows in a plane; for an array of 1D images, the layers. */
  public long height() {
    return size[1];
  }

  /** The planes; for an array of 2D images, the layers. */
  public long depth() {
    return size[2];
  }

  /** The number of elements. */
  public long length() {
    return size[0] * size[1] * size[2];
  }

  /** A rectangle of this region, through all its planes. */
  public Region<A> part(long x, long y, long width, long height) {
    return part(x, y, 0, width, height, depth());
  }

  /** A box of this region. */
  public Region<A> part(long x, long y, long z, long width, long height, long depth) {
    long[] corner = {x, y, z};
    long[] sides = {width, height, depth};
    for (int i = 0; i < 3; i++) {
      corner[i] = origin[i] + Objects.checkFromIndexSize(corner[i], sides[i], size[i]);
    }
    return new Region<>(memory, pixels, whole, corner, sides);
  }

  /** Replaces the elements with the array's. */
  public void write(A array) {
    RegionTransfers.transfer(this, type().from(array), true);
  }

  /** Replaces the elements with the segment's bytes. */
  public void write(MemorySegment from) {
    RegionTransfers.transfer(this, Payload.from(from), true);
  }

  /** Copies the elements into the array, once the commands that write them are done. */
  public void read(A array) {
    RegionTransfers.transfer(this, type().into(array), false);
  }

  /** Copies the elements into the segment, once the commands that write them are done. */
  public void read(MemorySegment to) {
    RegionTransfers.transfer(this, Payload.into(to), false);
  }

  /** The elements as a new array, once the commands that write them are done. */
  public A toArray() {
    A array = type().newArray(length());
    read(array);
    return array;
  }

  /** Queues a copy from a buffer with as many bytes. */
  public void copyFrom(Buffer<A> source) {
    RegionCopies.copy(packedIn(source), this);
  }

  /** Queues a copy to a buffer with as many bytes. */
  public void copyTo(Buffer<A> target) {
    RegionCopies.copy(this, packedIn(target));
  }

  /** Queues a copy, without conversion, to a region of the same size. The two may overlap. */
  public void copyTo(Region<A> target) {
    if (!Arrays.equals(size, target.size) || type().byteSize() != target.type().byteSize()) {
      throw new IllegalArgumentException("cannot copy " + this + " to " + target);
    }
    RegionCopies.copy(this, target);
  }

  @Override
  public String toString() {
    return "%d x %d x %d at %s of %s"
        .formatted(width(), height(), depth(), Arrays.toString(origin), memory);
  }

  /** A buffer with room for the elements. Through it, they take the fastest way to the host. */
  Buffer<A> newPacked() {
    return memory.context.allocateUninitialized(type(), length());
  }

  boolean isLayeredLine() {
    return memory.allocation.layeredLine;
  }

  Region<A> packedIn(Buffer<A> buffer) {
    checkSize(buffer, buffer.byteSize());
    return new Region<>(buffer.as(type()), null, size, new long[3], size);
  }

  void checkSize(Object other, long bytes) {
    if (bytes != type().byteSize(length())) {
      throw new IllegalArgumentException(
          "%s has %d bytes, but %s has %d"
              .formatted(other, bytes, this, type().byteSize(length())));
    }
  }
}
