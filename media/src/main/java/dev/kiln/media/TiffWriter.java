package dev.kiln.media;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.internal.files.WholeFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes pictures of any samples as the pages of an uncompressed TIFF, or past 4 GiB, a BigTIFF.
 * All directories come first, and then one strip for each: ImageJ reads only the first directory of
 * a stack, and takes the strips to follow each other.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer is a whole array, from block.
final class TiffWriter {
  private static final int EXTRA_SAMPLES = 338;
  private static final int HEADER_BYTES = 16;

  /** A tag's values as they are written, with the number of their type. */
  @SuppressWarnings("ArrayRecordComponent") // Fields are never compared.
  private record Field(int type, int count, byte[] bytes) {}

  private final List<Picture> pictures;
  private final @Nullable StackOrder order;
  private final boolean big;
  private final int offsetBytes;

  private TiffWriter(List<Picture> pictures, @Nullable StackOrder order, boolean big) {
    this.pictures = pictures;
    this.order = order;
    this.big = big;
    this.offsetBytes = big ? 8 : 4;
  }

  static void write(List<Picture> pictures, @Nullable StackOrder order, WholeFile out)
      throws IOException {
    long total = new TiffWriter(pictures, order, false).firstStrip();
    for (Picture picture : pictures) {
      total += picture.shape().byteSize();
    }
    write(pictures, order, out, total >= 1L << 32);
  }

  static void write(List<Picture> pictures, @Nullable StackOrder order, WholeFile out, boolean big)
      throws IOException {
    var writer = new TiffWriter(pictures, order, big);
    ByteBuffer header = block(HEADER_BYTES);
    header.putShort((short) (header.order() == ByteOrder.LITTLE_ENDIAN ? 0x4949 : 0x4d4d));
    header.putShort((short) (big ? 43 : 42));
    if (big) {
      header.putShort((short) 8).putShort((short) 0);
    }
    header.put(writer.offset(HEADER_BYTES).bytes);
    out.append(MemorySegment.ofArray(header.array()));
    long at = HEADER_BYTES;
    long strip = writer.firstStrip();
    for (int page = 0; page < pictures.size(); page++) {
      byte[] directory = writer.directory(page, at, strip);
      out.append(MemorySegment.ofArray(directory));
      at += directory.length;
      strip += pictures.get(page).shape().byteSize();
    }
    for (Picture picture : pictures) {
      out.append(picture.samples());
    }
  }

  private long firstStrip() {
    long at = HEADER_BYTES;
    for (int page = 0; page < pictures.size(); page++) {
      at += directory(page, 0, 0).length;
    }
    return at;
  }

  private Map<Integer, Field> fields(int page, long strip) {
    PictureShape shape = pictures.get(page).shape();
    int colours = shape.channels() < 3 ? 1 : 3;
    int format = 1;
    while (!TiffPage.SAMPLES.get(format - 1).contains(shape.sample())) {
      format++;
    }
    Map<Integer, Field> tags = new TreeMap<>();
    tags.put(TiffPage.WIDTH, side(shape.width()));
    tags.put(TiffPage.HEIGHT, side(shape.height()));
    tags.put(TiffPage.BITS, shorts(Byte.SIZE * shape.sample().byteSize(), shape.channels()));
    tags.put(TiffPage.COMPRESSION, shorts(1, 1));
    tags.put(TiffPage.PHOTOMETRIC, shorts(colours == 1 ? 1 : 2, 1));
    tags.put(TiffPage.STRIP_OFFSETS, offset(strip));
    tags.put(TiffPage.CHANNELS, shorts(shape.channels(), 1));
    tags.put(TiffPage.ROWS_PER_STRIP, side(shape.height()));
    tags.put(TiffPage.STRIP_BYTES, offset(shape.byteSize()));
    tags.put(TiffPage.SAMPLE_FORMAT, shorts(format, shape.channels()));
    if (shape.channels() > colours) {
      tags.put(EXTRA_SAMPLES, shorts(shape.hasAlpha() ? 2 : 0, shape.channels() - colours));
    }
    if (order != null) {
      tags.put(TiffPage.X_RESOLUTION, fraction(1 / order.voxel().x()));
      tags.put(TiffPage.Y_RESOLUTION, fraction(1 / order.voxel().y()));
      tags.put(TiffPage.RESOLUTION_UNIT, shorts(1, 1));
      if (page == 0) {
        byte[] text = (TiffDialects.imageJDescription(order) + '\0').getBytes(US_ASCII);
        tags.put(TiffPage.DESCRIPTION, new Field(2, text.length, text));
      }
    }
    return tags;
  }

  /** A directory that is to lie at {@code at}, and after it the values that do not fit inside. */
  private byte[] directory(int page, long at, long strip) {
    Map<Integer, Field> tags = fields(page, strip);
    int lists = (big ? 8 : 2) + tags.size() * (4 + 2 * offsetBytes) + offsetBytes;
    int bytes = lists + tags.values().stream().mapToInt(this::bytesOutside).sum();
    // Strips that start at a multiple of 8 can be mapped as an array.
    ByteBuffer block = block((bytes + 7) & -8);
    var _ = big ? block.putLong(tags.size()) : block.putShort((short) tags.size());
    for (Map.Entry<Integer, Field> tag : tags.entrySet()) {
      Field field = tag.getValue();
      block.putShort(tag.getKey().shortValue()).putShort((short) field.type);
      block.put(offset(field.count).bytes);
      boolean inline = bytesOutside(field) == 0;
      int place = inline ? block.position() : lists;
      block.put(offset(inline ? 0 : at + lists).bytes).put(place, field.bytes);
      lists += bytesOutside(field);
    }
    return block.put(offset(page + 1 < pictures.size() ? at + block.capacity() : 0).bytes).array();
  }

  private int bytesOutside(Field field) {
    return field.bytes.length <= offsetBytes ? 0 : (field.bytes.length + 1) & -2;
  }

  private static ByteBuffer block(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }

  private static Field shorts(int value, int times) {
    ByteBuffer values = block(2 * times);
    while (values.hasRemaining()) {
      values.putShort((short) value);
    }
    return new Field(3, times, values.array());
  }

  private static Field side(int pixels) {
    return pixels <= 0xFFFF ? shorts(pixels, 1) : new Field(4, 1, block(4).putInt(pixels).array());
  }

  private Field offset(long value) {
    return big
        ? new Field(16, 1, block(8).putLong(value).array())
        : new Field(4, 1, block(4).putInt((int) value).array());
  }

  /** The last convergent of the continued fraction that fits, so that 0.65 comes back as 0.65. */
  private static Field fraction(double value) {
    double most = Integer.MAX_VALUE;
    double rest = Math.clamp(value, 1 / most, most);
    double[] before = {0, 1};
    double[] last = {1, 0};
    while (last[0] / last[1] != value) {
      double whole = Math.floor(rest);
      double[] next = {whole * last[0] + before[0], whole * last[1] + before[1]};
      if (!(next[0] <= most && next[1] <= most)) {
        break;
      }
      before = last;
      last = next;
      rest = 1 / (rest - whole);
    }
    return new Field(5, 1, block(8).putInt((int) last[0]).putInt((int) last[1]).array());
  }
}
