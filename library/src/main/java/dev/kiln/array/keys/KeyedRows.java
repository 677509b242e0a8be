package dev.kiln.array.keys;

import dev.kiln.DeviceType;
import dev.kiln.array.NdArray;
import dev.kiln.array.memory.Shapes;
import java.util.Arrays;

/** Values whose first axes are those of their keys. The other axes make a row's columns. */
public record KeyedRows(NdArray values, NdArray keys, int groups) {
  public KeyedRows {
    PlainNumbers.checkReal(values, "grouping");
    if (keys.type().scalar().isFloating()) {
      throw new IllegalArgumentException(
          "keys must be integers, not " + keys.type() + "; convert them with astype(...)");
    }
    if (groups < 0) {
      throw new IllegalArgumentException("the number of groups is negative: " + groups);
    }
    if (keys.rank() > values.rank()
        || !Arrays.equals(keys.shape(), Arrays.copyOf(values.shape(), keys.rank()))) {
      throw new IllegalArgumentException(
          "values of shape %s need keys with their first axes, not of shape %s"
              .formatted(Shapes.text(values.shape()), Shapes.text(keys.shape())));
    }
  }

  static boolean isOnGpu(NdArray array) {
    return array
        .context()
        .filter(c -> c.device().capabilities().type() != DeviceType.CPU)
        .isPresent();
  }

  long length() {
    return keys.size();
  }

  int columns() {
    return Math.toIntExact(Shapes.size(rowShape()));
  }

  long[] reducedShape() {
    return Shapes.inserted(rowShape(), 0, groups);
  }

  private long[] rowShape() {
    return Arrays.copyOfRange(values.shape(), keys.rank(), values.rank());
  }
}
