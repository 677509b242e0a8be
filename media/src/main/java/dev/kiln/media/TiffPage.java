package dev.kiln.media;

import static dev.kiln.media.PictureKind.TIFF;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Type;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One directory of a TIFF, with the tags that say what its samples are and where.
 *
 * @param index its place among the file's directories
 */
record TiffPage(MemorySegment file, ByteOrder order, int index, Map<Integer, Values> tags) {
  /** Where a tag's values are, how many, and the bytes of each. */
  record Values(long at, long count, int size) {}

  static final int WIDTH = 256;
  static final int HEIGHT = 257;
  static final int BITS = 258;
  static final int COMPRESSION = 259;
  static final int PHOTOMETRIC = 262;
  static final int DESCRIPTION = 270;
  static final int STRIP_OFFSETS = 273;
  static final int CHANNELS = 277;
  static final int ROWS_PER_STRIP = 278;
  static final int STRIP_BYTES = 279;
  static final int X_RESOLUTION = 282;
  static final int Y_RESOLUTION = 283;
  static final int PLANAR = 284;
  static final int RESOLUTION_UNIT = 296;
  static final int PREDICTOR = 317;
  static final int TILE_WIDTH = 322;
  static final int TILE_HEIGHT = 323;
  static final int TILE_OFFSETS = 324;
  static final int TILE_BYTES = 325;
  static final int SAMPLE_FORMAT = 339;
  static final int METAMORPH_PLANES = 33629;
  static final int ZEISS_INFO = 34412;
  private static final int ROLE = 254;
  private static final int OLD_ROLE = 255;
  private static final int FILL_ORDER = 266;
  private static final int SUB_IMAGES = 330;
  private static final int VOLUME_DEPTH = 32997;

  /** The types of each sample format, which is unsigned, signed or floating, by rising size. */
  static final List<List<Type<?>>> SAMPLES =
      List.of(
          List.of(Type.UCHAR, Type.USHORT, Type.UINT, Type.ULONG),
          List.of(Type.CHAR, Type.SHORT, Type.INT, Type.LONG),
          List.of(Type.HALF, Type.FLOAT, Type.DOUBLE));

  private static final int PALETTE = 3;
  private static final int THUMBNAIL_OR_MASK = 1 | 4;
  private static final int DESCRIPTION_BYTES = 4096;
  private static final Pattern IMAGEJ = Pattern.compile("(?s)ImageJ=.*?\nimages=(\\d{1,9})\\b");
  private static final Pattern TIFFFILE =
      Pattern.compile("\\{(?=.*\"truncated\": true).*\"shape\": \\[([\\d, ]{1,200})]");

  long value(int tag, long absent) {
    return value(tag, 0, absent);
  }

  long value(int tag, long which, long absent) {
    Values values = tags.get(tag);
    return values == null || which >= values.count ? absent : valueAt(values, which);
  }

  /** A tag's first fraction, or NaN. */
  double ratio(int tag) {
    ByteBuffer parts = ByteBuffer.wrap(bytes(tag, Long.BYTES)).order(order);
    return parts.remaining() < Long.BYTES
        ? Double.NaN
        : (double) Integer.toUnsignedLong(parts.getInt()) / Integer.toUnsignedLong(parts.getInt());
  }

  /** The start of a tag's values, which is empty if it is absent. */
  byte[] bytes(int tag, int most) {
    Values values = tags.getOrDefault(tag, new Values(0, 0, 0));
    return file.asSlice(values.at, Math.min(values.count * values.size, most)).toArray(JAVA_BYTE);
  }

  String description(int mostBytes) {
    byte[] bytes = bytes(DESCRIPTION, mostBytes);
    String text = new String(bytes, UTF_8);
    // Older versions of ImageJ write the µ of a unit as one byte.
    return (text.contains("\ufffd") ? new String(bytes, ISO_8859_1) : text).replace("\0", "");
  }

  private long valueAt(Values values, long which) {
    long value = 0;
    for (int i = 0; i < values.size; i++) {
      int place = order == ByteOrder.BIG_ENDIAN ? i : values.size - 1 - i;
      value = value << 8 | (file.get(JAVA_BYTE, values.at + which * values.size + place) & 0xff);
    }
    return value;
  }

  boolean isThumbnailOrMask() {
    return (value(ROLE, 0) & THUMBNAIL_OR_MASK) != 0 || value(OLD_ROLE, 1) == 2;
  }

  boolean hasSubImages() {
    return tags.containsKey(SUB_IMAGES);
  }

  boolean isVolume() {
    return value(VOLUME_DEPTH, 1) > 1;
  }

  /** Null unless they are grey, colour or a palette's numbers, and a whole number of one type. */
  @Nullable Type<?> sample() {
    Values bits = tags.get(BITS);
    long format = value(SAMPLE_FORMAT, 1);
    long photometric = value(PHOTOMETRIC, -1);
    if (bits == null
        || format < 1
        || format > SAMPLES.size()
        || photometric < 0
        || photometric > PALETTE) {
      return null;
    }
    // Zeiss lists more sizes than it has channels.
    long last = Math.clamp(value(CHANNELS, 1), 1, bits.count) - 1;
    for (Type<?> type : SAMPLES.get((int) format - 1)) {
      long size = (long) Byte.SIZE * type.byteSize();
      if (valueAt(bits, 0) == size && valueAt(bits, last) == size) {
        return type;
      }
    }
    return null;
  }

  /** Whether its samples are shown through a palette, or with 0 as white. */
  boolean hasLookUp() {
    long photometric = value(PHOTOMETRIC, 0);
    return photometric == 0 || photometric == PALETTE;
  }

  @Nullable TiffCompression compression() {
    return TiffCompression.numbered(value(COMPRESSION, 1));
  }

  /** The shape of the samples as they are stored, or null if only ImageIO can decode them. */
  @Nullable PictureShape storedShape(int longestSide) throws IOException {
    Type<?> sample = sample();
    long channels = value(CHANNELS, 1);
    if (sample == null
        || channels < 1
        || compression() == null
        || value(FILL_ORDER, 1) != 1
        || !tags.containsKey(tags.containsKey(TILE_WIDTH) ? TILE_OFFSETS : STRIP_OFFSETS)) {
      return null;
    }
    PictureShape.checkClaimed(value(WIDTH, 0), value(HEIGHT, 0), longestSide);
    var shape =
        new PictureShape((int) value(WIDTH, 0), (int) value(HEIGHT, 0), (int) channels, sample);
    if (shape.byteSize() / (isPlain() ? 1 : TiffBlocks.MAX_RATIO) > file.byteSize()) {
      throw TIFF.damaged("its samples end early");
    }
    return shape;
  }

  /** Whether the samples lie in strips just as they do in memory. */
  boolean isPlain() {
    return compression() == TiffCompression.NONE
        && (value(CHANNELS, 1) == 1 || value(PLANAR, 1) == 1)
        && !tags.containsKey(TILE_WIDTH);
  }

  int stripRows(PictureShape shape) {
    long stated = value(ROWS_PER_STRIP, 0);
    return stated < 1 || stated > shape.height() ? shape.height() : (int) stated;
  }

  /** Copies a plain page, or the picture that is {@code plane} pictures further on in the file. */
  void readPlain(long plane, Canvas canvas) throws IOException {
    PictureShape shape = canvas.shape;
    int rows = stripRows(shape);
    for (int strip = 0, top = 0; top < shape.height(); strip++, top += rows) {
      long bytes = (long) Math.min(rows, shape.height() - top) * shape.rowBytes();
      long first = value(STRIP_OFFSETS, strip, 0);
      if (first <= 0 || first > file.byteSize() - bytes - plane * shape.byteSize()) {
        throw TIFF.damaged("its samples end early");
      }
      canvas.put(top, file.asSlice(first + plane * shape.byteSize(), bytes), order);
    }
  }

  /**
   * How many pictures the page says that the file has, or 1. ImageJ, MetaMorph and tifffile can
   * store a stack as one directory, with the other pictures straight after its own.
   */
  long statedPictures() {
    Values planes = tags.get(METAMORPH_PLANES);
    if (planes != null) {
      return planes.count;
    }
    String description = description(DESCRIPTION_BYTES);
    Matcher imageJ = IMAGEJ.matcher(description);
    if (imageJ.lookingAt()) {
      return Long.parseLong(imageJ.group(1));
    }
    Matcher truncated = TIFFFILE.matcher(description);
    if (!truncated.lookingAt()) {
      return 1;
    }
    double samples = 1;
    for (String side : truncated.group(1).split("[, ]+", -1)) {
      samples *= side.isEmpty() ? 1 : Double.parseDouble(side);
    }
    return Math.round(samples / value(WIDTH, 1) / value(HEIGHT, 1) / value(CHANNELS, 1));
  }
}
