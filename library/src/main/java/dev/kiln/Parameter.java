package dev.kiln;

/**
 * One parameter of a kernel.
 *
 * @param name its name, or its position where the driver does not tell
 * @param kind what it takes
 * @param typeName the type as written, less the star of a pointer; {@link Kernel#typeOf} resolves
 *     typedefs
 * @param access what the kernel may do with memory passed for it
 */
public record Parameter(String name, Kind kind, String typeName, Access access) {
  /** What a parameter takes. */
  public enum Kind {
    /** A scalar, vector or struct. */
    VALUE,
    /** A {@code global} pointer: a buffer or null. */
    GLOBAL,
    /** A {@code constant} pointer: a small buffer or null. */
    CONSTANT,
    /** A {@code local} pointer: a {@link Local}. */
    LOCAL,
    /** An {@link Image} of the shape that the type names. */
    IMAGE,
    /** A {@link Sampler}. */
    SAMPLER,
    /** The driver does not tell, as before OpenCL 1.2; only it can check the argument. */
    UNKNOWN
  }

  /** The declaration, as in OpenCL C. */
  @Override
  public String toString() {
    return switch (kind) {
      case VALUE, SAMPLER -> typeName + " " + name;
      case IMAGE ->
          switch (access) {
            case READ -> "read_only " + typeName + " " + name;
            case WRITE -> "write_only " + typeName + " " + name;
            case READ_WRITE -> "read_write " + typeName + " " + name;
          };
      case GLOBAL -> "global " + (access == Access.READ ? "const " : "") + typeName + "* " + name;
      case CONSTANT -> "constant " + typeName + "* " + name;
      case LOCAL -> "local " + typeName + "* " + name;
      case UNKNOWN -> name;
    };
  }
}
