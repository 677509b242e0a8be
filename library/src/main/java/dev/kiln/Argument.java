package dev.kiln;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The value for one parameter, checked against it. Setting a scalar allocates nothing. */
final class Argument {
  private enum Special {
    UNSET,
    NULL_POINTER
  }

  final Parameter parameter;

  /** A {@link Scalar} type with {@link #bits}, a buffer, a local, a value's bytes, or special. */
  Object value = Special.UNSET;

  long bits;

  /** The parameter's type or element type, unless it is a typedef, a struct or void. */
  private final @Nullable Type<?> type;

  Argument(Parameter parameter) {
    this.parameter = parameter;
    this.type = Type.named(parameter.typeName()).orElse(null);
  }

  @SuppressWarnings("ReferenceEquality") // Values are immutable or stand for themselves.
  boolean hasSameValue(Argument other) {
    return value == other.value && bits == other.bits;
  }

  void copyValue(Argument other) {
    value = other.value;
    bits = other.bits;
  }

  void forget() {
    value = Special.UNSET;
  }

  void setInteger(long number, Scalar from) {
    Scalar to = scalarFor(from);
    bits = to.bits(number, from);
    value = to;
  }

  void setFloating(double number, Scalar from) {
    Scalar to = scalarFor(from);
    bits = to.bits(number, from);
    value = to;
  }

  private Scalar scalarFor(Scalar given) {
    if (!takes(Parameter.Kind.VALUE) || (type != null && type.lanes() != 1)) {
      throw mismatch("a " + given.typeName);
    }
    return type == null ? given : type.scalar;
  }

  void set(@Nullable Object given, Context context) {
    switch (given) {
      case null -> {
        requirePointer("null");
        setObject(Special.NULL_POINTER);
      }
      case Number number when Scalar.of(number).isFloating() ->
          setFloating(number.doubleValue(), Scalar.of(number));
      case Number number -> setInteger(number.longValue(), Scalar.of(number));
      case Buffer<?> buffer -> setBuffer(buffer, context);
      case PinnedBuffer<?> pinned -> setBuffer(pinned.buffer(), context);
      case Local local -> {
        if (!takes(Parameter.Kind.LOCAL)) {
          throw mismatch("local memory");
        }
        checkElements(local.type(), local.type().byteSize(local.length()));
        setObject(local);
      }
      default -> setVector(given);
    }
  }

  private void setObject(Object object) {
    value = object;
    bits = 0;
  }

  private void setVector(Object given) {
    Class<?> component = given.getClass().componentType();
    if (!takes(Parameter.Kind.VALUE)
        || component == null
        || !component.isPrimitive()
        || Array.getLength(given) == 0
        || !(Array.get(given, 0) instanceof Number first)) {
      throw mismatch(Type.describe(given));
    }
    Type<?> vector =
        type != null
            ? type
            : Type.named(Scalar.of(first).typeName).orElseThrow().vector(Array.getLength(given));
    setObject(vector.element(given));
  }

  private void setBuffer(Buffer<?> buffer, Context context) {
    requirePointer(buffer);
    if (buffer.context.workspace != context.workspace) {
      throw new IllegalArgumentException(buffer + " belongs to another context");
    }
    checkElements(buffer.type(), buffer.byteSize());
    Capabilities limits = context.device().capabilities();
    if (buffer.byteOffset % limits.baseAlignment() != 0 && buffer.length() != 0) {
      throw new IllegalArgumentException(
          "the slice starts at byte %d, but kernels on %s need a multiple of %d; pass the whole buffer and an offset"
              .formatted(buffer.byteOffset, context.device(), limits.baseAlignment()));
    }
    if (parameter.kind() == Parameter.Kind.CONSTANT
        && buffer.byteSize() > limits.maxConstantBuffer()) {
      throw new IllegalArgumentException(
          "%d bytes pass the limit of %d for constant memory on %s"
              .formatted(buffer.byteSize(), limits.maxConstantBuffer(), context.device()));
    }
    setObject(buffer);
  }

  /** Lanes may differ, since kernels often read scalars as vectors and the reverse. */
  private void checkElements(Type<?> given, long bytes) {
    if (type == null) {
      return;
    }
    if (!type.scalar.sharesStorageWith(given.scalar)) {
      throw new IllegalArgumentException(
          "it points to " + type + ", but the memory holds " + given);
    }
    type.lengthOf(bytes);
  }

  private void requirePointer(Object given) {
    if (!takes(Parameter.Kind.GLOBAL) && !takes(Parameter.Kind.CONSTANT)) {
      throw mismatch(given.toString());
    }
  }

  private boolean takes(Parameter.Kind kind) {
    return parameter.kind() == kind || parameter.kind() == Parameter.Kind.UNKNOWN;
  }

  private IllegalArgumentException mismatch(String given) {
    String wanted =
        switch (parameter.kind()) {
          case GLOBAL, CONSTANT -> "a Buffer";
          case LOCAL -> "a Local";
          case VALUE ->
              type != null && type.lanes() > 1 ? "an array of " + type.lanes() : "a number";
          case UNKNOWN -> "a number, an array, a Buffer or a Local";
        };
    return new IllegalArgumentException("it takes " + wanted + ", not " + given);
  }
}
