package dev.kiln.imaging;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.Buffer;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.parallel.Elements;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A mask with 32 pixels to a word, the first in the lowest bit. Each row ends with at least one
 * spare bit, which is 0, so that a shift from word to word carries nothing from row to row.
 */
final class BitMask {
  private static final ValueLayout.OfLong EIGHT_PIXELS =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  /** The bits of a word of the result. Only serializable lambdas can all be translated. */
  interface Rule extends Serializable {
    int word(int column, int y, int z);
  }

  /** Paints some neighbouring pixels of the word at an index, whose first has this position. */
  interface Brush extends Serializable {
    void paint(Slots out, long first, int at, int column, int fromBit, int toBit);
  }

  final Voxels voxels;

  /** The words of a row. */
  final int columns;

  final int length;
  final NdArray array;
  private final Slots words;

  private BitMask(Voxels voxels, NdArray beside) {
    this.voxels = voxels;
    columns = voxels.width() / Integer.SIZE + 1;
    long count = voxels.size() == 0 ? 0 : (long) columns * voxels.height() * voxels.depth();
    if (count > Slots.MOST) {
      throw new IllegalArgumentException(
          "a mask of shape " + Arrays.toString(voxels.shape()) + " is too large");
    }
    length = (int) count;
    array = beside.newUninitialized(Type.INT, length);
    words = new Slots(array);
  }

  /** Packs a mask, where there is room for arrays with so many bytes for each pixel. */
  static BitMask of(NdArray mask, int bytesEach) {
    Voxels voxels = Voxels.of(mask);
    int width = voxels.width();
    NdArray placed =
        Stacks.withRoom(mask, 3, (mask.size() + mask.size() / Math.max(1, width) * 2) * bytesEach);
    NdArray bytes = placed.type().byteSize() == 1 ? placed.dense() : Threshold.notZero(placed);
    Object data = bytesOf(bytes);
    return new BitMask(voxels, placed)
        .fill((column, y, z) -> {
          MemorySegment memory = memory(data);
          long first = ((long) z * voxels.height() + y) * width + (long) column * Integer.SIZE;
          int count = width - column * Integer.SIZE;
          int word = 0;
          if (count >= Integer.SIZE) {
            for (int bit = 0; bit < Integer.SIZE; bit += Byte.SIZE) {
              // The product gathers the lowest bit of each byte in the highest byte.
              long ones = onesWhereNotZero(memory.get(EIGHT_PIXELS, first + bit));
              word |= (int) ((ones * 0x0102_0408_1020_4080L) >>> 56) << bit;
            }
          } else {
            for (int bit = 0; bit < count; bit++) {
              word |= (memory.get(JAVA_BYTE, first + bit) == 0 ? 0 : 1) << bit;
            }
          }
          return word;
        });
  }

  /** The mask as bytes of 0 and 1. This one is freed. */
  NdArray unpack() {
    NdArray mask = array.newUninitialized(Type.UCHAR, voxels.shape());
    Object data = bytesOf(mask);
    int width = voxels.width();
    array
        .parallel()
        .forEach(
            Math.ceilDiv(width, Byte.SIZE),
            voxels.height(),
            voxels.depth(),
            (part, y, z) -> {
              MemorySegment memory = memory(data);
              int x = part * Byte.SIZE;
              long first = ((long) z * voxels.height() + y) * width + x;
              int bits = (get(index(x >> 5, y, z)) >>> x) & 0xFF;
              if (x + Byte.SIZE <= width) {
                memory.set(
                    EIGHT_PIXELS,
                    first,
                    onesWhereNotZero((bits * EACH_BYTE) & 0x8040_2010_0804_0201L));
              } else {
                for (int bit = 0; bit < width - x; bit++) {
                  memory.set(JAVA_BYTE, first + bit, (byte) ((bits >> bit) & 1));
                }
              }
            });
    Stacks.release(array);
    return mask;
  }

  /** A new picture of zeros, in which a brush paints the mask's pixels. */
  NdArray paint(Type<?> type, Brush brush) {
    NdArray picture = array.newZeros(type, voxels.shape());
    var out = new Slots(picture);
    int width = voxels.width();
    // Neighbours on a GPU should write close to each other.
    int span = Stacks.isOnGpu(array) ? 4 : Integer.SIZE;
    picture
        .parallel()
        .forEach(
            Math.ceilDiv(width, span),
            voxels.height(),
            voxels.depth(),
            (part, y, z) -> {
              int column = (part * span) >> 5;
              int at = index(column, y, z);
              long first = ((long) z * voxels.height() + y) * width + (long) column * Integer.SIZE;
              for (int left = get(at) & bitsOfPart(part, span);
                  left != 0;
                  left = withoutLowestRun(left)) {
                int from = lowest(left);
                int to = from + Integer.bitCount(left ^ withoutLowestRun(left));
                brush.paint(out, first, at, column, from, to);
              }
            });
    return picture;
  }

  /** The bits in its word of one part of a row. The parts' length is a power of two. */
  static int bitsOfPart(int part, int span) {
    return (-1 >>> (Integer.SIZE - span)) << (part * span);
  }

  /** The position of the lowest 1. */
  static int lowest(int bits) {
    return Integer.bitCount(~bits & (bits - 1));
  }

  /** Adding the lowest 1 carries through its run. */
  static int withoutLowestRun(int bits) {
    return bits & (bits + (bits & -bits));
  }

  private static Object bytesOf(NdArray dense) {
    return dense.data() instanceof byte[] array ? MemorySegment.ofArray(array) : dense.data();
  }

  private static MemorySegment memory(Object data) {
    return data instanceof MemorySegment memory ? memory : Elements.memory((Buffer<?>) data);
  }

  private static long onesWhereNotZero(long bytes) {
    long low = 0x7F * EACH_BYTE;
    return ((((bytes & low) + low) | bytes) >>> 7) & EACH_BYTE;
  }

  /** A new mask of this shape. */
  BitMask derive(Rule rule) {
    return new BitMask(voxels, array).fill(rule);
  }

  private BitMask fill(Rule rule) {
    if (length > 0) {
      array
          .parallel()
          .forEach(
              columns,
              voxels.height(),
              voxels.depth(),
              (column, y, z) ->
                  words.set(index(column, y, z), rule.word(column, y, z) & pixelsOf(column)));
    }
    return this;
  }

  /** The bits of a word that are not spare. */
  int pixelsOf(int column) {
    return column < columns - 1 ? -1 : (1 << voxels.width()) - 1;
  }

  int index(int column, int y, int z) {
    return (z * voxels.height() + y) * columns + column;
  }

  int get(int index) {
    return words.get(index);
  }

  /** For each pixel of a word, the one before it. */
  int before(int index) {
    return (get(index) << 1) | (get(index == 0 ? length - 1 : index - 1) >>> 31);
  }

  /** For each pixel of a word, the one after it. */
  int after(int index) {
    return (get(index) >>> 1) | (get(Math.min(index + 1, length - 1)) << 31);
  }
}
