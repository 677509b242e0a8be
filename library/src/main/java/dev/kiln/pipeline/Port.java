package dev.kiln.pipeline;

import dev.kiln.Type;

/**
 * One piece of an item's data, such as a frame or a count, or of a stage's state. Two ports are the
 * same only if they are the same object.
 *
 * @param <A> the array type of the elements
 */
public final class Port<A> {
  private final Type<A> type;
  private final long length;

  private Port(Type<A> type, long length) {
    this.type = type;
    this.length = length;
  }

  /** A port of {@code length} elements. */
  public static <A> Port<A> of(Type<A> type, long length) {
    if (type.byteSize(length) == 0) {
      throw new IllegalArgumentException("a port needs at least one element");
    }
    return new Port<>(type, length);
  }

  /** The type of the elements. */
  public Type<A> type() {
    return type;
  }

  /** The number of elements. */
  public long length() {
    return length;
  }

  /** The size in bytes. */
  public long byteSize() {
    return type.byteSize(length);
  }

  @Override
  public String toString() {
    return "Port<" + type + ">[" + length + "]";
  }
}
