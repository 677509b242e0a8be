package dev.kiln.imaging;

import dev.kiln.Buffer;
import dev.kiln.Capabilities;
import dev.kiln.DeviceType;
import dev.kiln.Scalar;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.parallel.Body;
import java.util.Arrays;
import java.util.function.BiFunction;

/** Lets one kernel serve pictures and stacks, by seeing a picture as a stack of one plane. */
final class Stacks {
  /** A side with a window beyond each end still fits in an int when it is reflected. */
  static final int LONGEST_SIDE = 1 << 28;

  private Stacks() {}

  /** Throws unless the array is a picture or a stack of real numbers. */
  static void check(NdArray picture) {
    if (picture.rank() != 2 && picture.rank() != 3) {
      throw new IllegalArgumentException(
          "a picture has 2 axes and a stack 3, but the shape is "
              + Arrays.toString(picture.shape()));
    }
    if (picture.type().lanes() != 1 || picture.type().scalar() == Scalar.ULONG) {
      throw new IllegalArgumentException(
          "a picture cannot hold " + picture.type() + "; convert it to another type");
    }
    for (long side : picture.shape()) {
      if (side > LONGEST_SIDE) {
        throw new IllegalArgumentException(
            "a side may be " + LONGEST_SIDE + " at most, not " + side);
      }
    }
  }

  /** A view with three axes. */
  static NdArray of(NdArray picture) {
    return picture.rank() == 2 ? picture.newAxis(0) : picture;
  }

  /** The array itself if it has the type, and else a dense copy that has. */
  static NdArray as(Type<?> type, NdArray array) {
    return array.type().equals(type) ? array : array.astype(type).dense();
  }

  /** One value for each axis of a picture, given one for each or one for all. */
  static double[] forEachAxis(NdArray picture, String name, double... values) {
    check(picture);
    if (values.length != 1 && values.length != picture.rank()) {
      throw new IllegalArgumentException(
          "give one %s, or one for each of the %d axes, not %d"
              .formatted(name, picture.rank(), values.length));
    }
    double[] each = new double[picture.rank()];
    Arrays.setAll(each, axis -> values[axis % values.length]);
    return each;
  }

  /** Runs a body for each voxel of a stack, where the stack lives. */
  static void forEachVoxel(NdArray stack, Body.OfVoxel body) {
    if (stack.size() > 0) {
      stack
          .parallel()
          .forEach((int) stack.shape(2), (int) stack.shape(1), (int) stack.shape(0), body);
    }
  }

  /** Applies a step along each axis in turn. A step that has nothing to do returns its input. */
  @SuppressWarnings("ReferenceEquality")
  static NdArray alongEachAxis(NdArray picture, BiFunction<NdArray, Integer, NdArray> step) {
    NdArray result = picture;
    for (int axis = 0; axis < picture.rank(); axis++) {
      NdArray next = step.apply(result, axis);
      if (result != picture && result != next) {
        release(result);
      }
      result = next;
    }
    return result;
  }

  /**
   * The array, moved to the host if its device could not hold so many more of so many bytes. From
   * there each kernel goes to a device in pieces, or runs on the JVM.
   */
  static NdArray withRoom(NdArray array, int arrays, long bytes) {
    if (array.context().isEmpty()) {
      return array;
    }
    Capabilities device = array.context().orElseThrow().device().capabilities();
    return bytes <= device.maxAllocation() && (arrays + 1) * bytes <= device.globalMemory()
        ? array
        : array.beside(NdArray.zeros(Type.UCHAR, 0));
  }

  /** Whether neighbouring indices should take neighbouring pixels, and not a stretch each. */
  static boolean isOnGpu(NdArray array) {
    return array
        .context()
        .filter(context -> context.device().capabilities().type() != DeviceType.CPU)
        .isPresent();
  }

  /** Whether an array's steps can work on rows of plain Java arrays. */
  static boolean isOnHost(NdArray array) {
    return array.context().isEmpty();
  }

  /** Gives a device its scratch memory back at once, so that the next pass can reuse it. */
  static void release(NdArray... scratch) {
    for (NdArray array : scratch) {
      if (array.data() instanceof Buffer<?> buffer) {
        buffer.close();
      }
    }
  }
}
