package dev.kiln;

/**
 * The argument for a {@code local} pointer: room for {@code length} elements in each work-group.
 */
public record Local(Type<?> type, long length) {
  /** Checks that the length is positive. */
  public Local {
    if (type.byteSize(length) == 0) {
      throw new IllegalArgumentException("local memory needs at least one element");
    }
  }
}
