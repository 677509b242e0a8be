package dev.kiln.spark;

import dev.kiln.Type;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** One column of a batch: its rows' numbers end to end in a Java array, none of them boxed. */
final class HostColumn {
  private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 32;

  final ColumnType shape;
  private final Type<Object> type;

  /** The type of a column of numbers. Asking the shape would take longer than reading a row. */
  private final ColumnType.@Nullable Element number;

  private Object values;
  private int capacity;
  private int length;

  /** For arrays, where each row starts, and then where the last one ends. */
  private int[] starts = new int[1];

  private int arrays;

  HostColumn(ColumnType shape) {
    this.shape = shape;
    type = shape.element().type;
    number = shape.isNumber() ? shape.element() : null;
    values = type.newArray(0);
  }

  Type<?> type() {
    return type;
  }

  /** The number of elements in all rows. */
  int length() {
    return length;
  }

  int lengthOf(int row) {
    return starts[row + 1] - starts[row];
  }

  long byteSize() {
    return (long) length * type.byteSize();
  }

  /** The array that holds the elements, which is replaced as it grows. */
  Object array() {
    return values;
  }

  int[] startsArray() {
    return starts;
  }

  MemorySegment memory() {
    return type.memoryOf(values).asSlice(0, byteSize());
  }

  MemorySegment memoryOf(int row) {
    return memory().asSlice(type.byteSize(starts[row]), type.byteSize(lengthOf(row)));
  }

  MemorySegment starts() {
    return MemorySegment.ofArray(starts).asSlice(0, (arrays + 1L) * Integer.BYTES);
  }

  void clear() {
    length = 0;
    arrays = 0;
  }

  /** Whether the value is null, or an array with a null in it. */
  boolean isNull(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      return true;
    }
    if (shape.form() == ColumnType.Form.ARRAY) {
      ArrayData array = row.getArray(ordinal);
      for (int i = 0, count = array.numElements(); i < count; i++) {
        if (array.isNullAt(i)) {
          return true;
        }
      }
    }
    return false;
  }

  void add(InternalRow row, int ordinal) {
    if (number == null) {
      addArray(
          shape.form() == ColumnType.Form.BINARY
              ? row.getBinary(ordinal)
              : unpack(row.getArray(ordinal)));
      return;
    }
    int at = extend(1);
    switch (number) {
      case BYTE -> ((byte[]) values)[at] = row.getByte(ordinal);
      case SHORT -> ((short[]) values)[at] = row.getShort(ordinal);
      case INT -> ((int[]) values)[at] = row.getInt(ordinal);
      case LONG -> ((long[]) values)[at] = row.getLong(ordinal);
      case FLOAT -> ((float[]) values)[at] = row.getFloat(ordinal);
      case DOUBLE -> ((double[]) values)[at] = row.getDouble(ordinal);
    }
  }

  /** The vector's own bulk methods allocate, which takes longer than this loop. */
  void addAll(ColumnVector numbers, int from, int count) {
    int shift = extend(count) - from;
    Object target = values;
    ColumnType.Element element = shape.element();
    for (int i = from; i < from + count; i++) {
      switch (element) {
        case BYTE -> ((byte[]) target)[shift + i] = numbers.getByte(i);
        case SHORT -> ((short[]) target)[shift + i] = numbers.getShort(i);
        case INT -> ((int[]) target)[shift + i] = numbers.getInt(i);
        case LONG -> ((long[]) target)[shift + i] = numbers.getLong(i);
        case FLOAT -> ((float[]) target)[shift + i] = numbers.getFloat(i);
        case DOUBLE -> ((double[]) target)[shift + i] = numbers.getDouble(i);
      }
    }
  }

  private Object unpack(ArrayData array) {
    return switch (shape.element()) {
      case BYTE -> array.toByteArray();
      case SHORT -> array.toShortArray();
      case INT -> array.toIntArray();
      case LONG -> array.toLongArray();
      case FLOAT -> array.toFloatArray();
      case DOUBLE -> array.toDoubleArray();
    };
  }

  void addArray(Object array) {
    int count = Array.getLength(array);
    addRoom(count);
    System.arraycopy(array, 0, values, length - count, count);
  }

  /** Adds a row of so many elements, to be filled through {@link #memory}. */
  void addRoom(int count) {
    extend(count);
    if (++arrays == starts.length) {
      starts = Arrays.copyOf(starts, 2 * arrays);
    }
    starts[arrays] = length;
  }

  /** Adds elements with arbitrary values, and returns the position of the first. */
  int extend(int count) {
    if (count > capacity - length) {
      grow((long) length + count);
    }
    length += count;
    return length - count;
  }

  private void grow(long needed) {
    if (needed > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          "%d elements in a batch's column pass the limit of %d; lower %s"
              .formatted(needed, MAX_ELEMENTS, BatchLimits.BYTES));
    }
    capacity = (int) Math.min(Math.max(needed, 2L * capacity), MAX_ELEMENTS);
    Object larger = type.newArray(capacity);
    System.arraycopy(values, 0, larger, 0, length);
    values = larger;
  }

  /** Repeats the last number up to a multiple. A zero might be no valid input. */
  void padTo(int multiple) {
    while (length % multiple != 0) {
      int at = extend(1);
      System.arraycopy(values, at - 1, values, at, 1);
    }
  }

  /** Sets a field of {@code target} to one row's value, which shares no memory with this. */
  void read(int row, InternalRow target, int ordinal) {
    if (number == null) {
      Object copy = type.newArray(lengthOf(row));
      System.arraycopy(values, starts[row], copy, 0, lengthOf(row));
      target.update(ordinal, shape.form() == ColumnType.Form.BINARY ? copy : pack(copy));
      return;
    }
    switch (number) {
      case BYTE -> target.setByte(ordinal, ((byte[]) values)[row]);
      case SHORT -> target.setShort(ordinal, ((short[]) values)[row]);
      case INT -> target.setInt(ordinal, ((int[]) values)[row]);
      case LONG -> target.setLong(ordinal, ((long[]) values)[row]);
      case FLOAT -> target.setFloat(ordinal, ((float[]) values)[row]);
      case DOUBLE -> target.setDouble(ordinal, ((double[]) values)[row]);
    }
  }

  private ArrayData pack(Object array) {
    return switch (shape.element()) {
      case BYTE -> UnsafeArrayData.fromPrimitiveArray((byte[]) array);
      case SHORT -> UnsafeArrayData.fromPrimitiveArray((short[]) array);
      case INT -> UnsafeArrayData.fromPrimitiveArray((int[]) array);
      case LONG -> UnsafeArrayData.fromPrimitiveArray((long[]) array);
      case FLOAT -> UnsafeArrayData.fromPrimitiveArray((float[]) array);
      case DOUBLE -> UnsafeArrayData.fromPrimitiveArray((double[]) array);
    };
  }
}
