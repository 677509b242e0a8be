package dev.kiln;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The type of a buffer's elements, with the Java array that holds them.
 *
 * <p>Unsigned types use the signed array of their width, and {@code half} uses the bits from {@link
 * Float#floatToFloat16}. A vector takes one array slot per lane, and a 3-vector takes four.
 *
 * @param <A> the array type, such as {@code float[]}
 */
public final class Type<A> {
  private static final Map<String, Type<?>> BY_NAME = new HashMap<>();

  public static final Type<byte[]> CHAR = define(Scalar.CHAR, byte[].class);
  public static final Type<byte[]> UCHAR = define(Scalar.UCHAR, byte[].class);
  public static final Type<short[]> SHORT = define(Scalar.SHORT, short[].class);
  public static final Type<short[]> USHORT = define(Scalar.USHORT, short[].class);
  public static final Type<int[]> INT = define(Scalar.INT, int[].class);
  public static final Type<int[]> UINT = define(Scalar.UINT, int[].class);
  public static final Type<long[]> LONG = define(Scalar.LONG, long[].class);
  public static final Type<long[]> ULONG = define(Scalar.ULONG, long[].class);
  public static final Type<short[]> HALF = define(Scalar.HALF, short[].class);
  public static final Type<float[]> FLOAT = define(Scalar.FLOAT, float[].class);
  public static final Type<double[]> DOUBLE = define(Scalar.DOUBLE, double[].class);
  public static final Type<byte[]> UCHAR4 = UCHAR.vector(4);
  public static final Type<float[]> FLOAT2 = FLOAT.vector(2);
  public static final Type<float[]> FLOAT4 = FLOAT.vector(4);

  /** The longest array that every JVM allocates. */
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  final Scalar scalar;
  private final int lanes;
  private final Class<A> arrayClass;
  private final String name;

  private Type(Scalar scalar, int lanes, Class<A> arrayClass) {
    this.scalar = scalar;
    this.lanes = lanes;
    this.arrayClass = arrayClass;
    this.name = lanes == 1 ? scalar.typeName : scalar.typeName + lanes;
  }

  private static <A> Type<A> define(Scalar scalar, Class<A> arrayClass) {
    for (int lanes : new int[] {2, 3, 4, 8, 16}) {
      var vector = new Type<>(scalar, lanes, arrayClass);
      BY_NAME.put(vector.name, vector);
    }
    var type = new Type<>(scalar, 1, arrayClass);
    BY_NAME.put(type.name, type);
    return type;
  }

  /**
   * The scalar or vector type with this name in OpenCL C, such as {@code uint} or {@code float4}.
   */
  public static Optional<Type<?>> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** The vector of this type's scalar with 2, 3, 4, 8 or 16 lanes; for 1, the scalar itself. */
  @SuppressWarnings("unchecked") // All types of one scalar have the same array.
  public Type<A> vector(int lanes) {
    Type<?> vector = BY_NAME.get(lanes == 1 ? scalar.typeName : scalar.typeName + lanes);
    if (vector == null) {
      throw new IllegalArgumentException("a vector has 2, 3, 4, 8 or 16 lanes, not " + lanes);
    }
    return (Type<A>) vector;
  }

  /** The name in OpenCL C. */
  public String name() {
    return name;
  }

  /** The number of lanes; 1 for a scalar. */
  public int lanes() {
    return lanes;
  }

  /** The size of one element. */
  public int byteSize() {
    return slots() * scalar.bytes;
  }

  /** The size of {@code length} elements. */
  public long byteSize(long length) {
    if (length < 0 || length > Long.MAX_VALUE / byteSize()) {
      throw new IllegalArgumentException("there cannot be " + length + " elements of " + name);
    }
    return length * byteSize();
  }

  /** A new array for {@code length} elements. */
  public A newArray(long length) {
    if (length > MAX_ARRAY / slots()) {
      throw new IllegalArgumentException(
          "%d elements of %s pass the %d slots of a Java array; use slices or a MemorySegment"
              .formatted(length, name, MAX_ARRAY));
    }
    return arrayClass.cast(Array.newInstance(arrayClass.componentType(), (int) length * slots()));
  }

  /** The array's own memory, as a device reads it. */
  public MemorySegment memoryOf(A array) {
    return switch (arrayClass.cast(array)) {
      case byte[] a -> MemorySegment.ofArray(a);
      case short[] a -> MemorySegment.ofArray(a);
      case int[] a -> MemorySegment.ofArray(a);
      case long[] a -> MemorySegment.ofArray(a);
      case float[] a -> MemorySegment.ofArray(a);
      case double[] a -> MemorySegment.ofArray(a);
      default -> throw new AssertionError(arrayClass);
    };
  }

  /** How many whole elements are in {@code bytes}. */
  long lengthOf(long bytes) {
    if (bytes % byteSize() != 0) {
      throw new IllegalArgumentException(
          bytes + " bytes are not a whole number of " + name + ", which takes " + byteSize());
    }
    return bytes / byteSize();
  }

  /** One element, from an array of its lanes or from a number for all of them. */
  byte[] element(Object value) {
    boolean broadcast = value instanceof Number;
    if (!broadcast && !(value.getClass().isArray() && Array.getLength(value) == lanes)) {
      throw new IllegalArgumentException(
          "a " + name + " takes a number or an array of " + lanes + ", not " + describe(value));
    }
    byte[] element = new byte[byteSize()];
    for (int lane = 0; lane < lanes; lane++) {
      Object part = broadcast ? value : Array.get(value, lane);
      if (!(part instanceof Number number)) {
        throw new IllegalArgumentException("a " + name + " takes numbers, not " + describe(value));
      }
      // A short[] already holds halves' bits.
      long bits =
          scalar == Scalar.HALF && value instanceof short[]
              ? number.longValue()
              : scalar.bits(number);
      scalar.put(MemorySegment.ofArray(element), (long) lane * scalar.bytes, bits);
    }
    return element;
  }

  /** A value's Java type, for messages. */
  static String describe(Object value) {
    Class<?> type = value.getClass();
    return type.isArray()
        ? type.componentType().getSimpleName() + "[" + Array.getLength(value) + "]"
        : type.getSimpleName();
  }

  private int slots() {
    return lanes == 3 ? 4 : lanes;
  }

  @Override
  public String toString() {
    return name;
  }
}
