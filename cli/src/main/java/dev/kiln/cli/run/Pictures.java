package dev.kiln.cli.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.ImageFormat;
import dev.kiln.Type;
import dev.kiln.cli.image.ImageFile;
import dev.kiln.cli.image.ImageKind;
import dev.kiln.cli.image.ImageSize;
import dev.kiln.vision.PixelFormat;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts between picture files and elements. Floating-point channels run from 0 to 1 and
 * normalized ones over their whole range; other integers hold the 8-bit samples as they are.
 */
final class Pictures {
  private static final int RGBA = 4;
  private static final int OPAQUE = 255;

  private Pictures() {}

  /** The first page as pixels of an image format, or of a buffer's type if there is no format. */
  static Elements read(Path file, Type<?> pixel, @Nullable ImageFormat format, long limit)
      throws IOException {
    if (ImageKind.of(file).isEmpty() && !ImageKind.isImageExtension(FileKind.extension(file))) {
      throw new IOException("it is not named .npy or .bin, and is not a picture");
    }
    try (ImageFile image = ImageFile.open(file)) {
      ImageSize size = image.size(0);
      List<Long> shape = List.of((long) size.height(), (long) size.width());
      RawFiles.checkSize(pixel.byteSize(Elements.product(shape)), limit);
      byte[] samples = image.read(0, PixelFormat.RGBA);
      Elements pixels = Elements.zeros(pixel, shape);
      Lane lane = Lane.of(pixel);
      int[] places = places(pixel, format);
      double full = full(lane, format);
      for (long i = 0, count = pixels.numbers(); i < count; i++) {
        int at = (int) (i / places.length) * RGBA + places[(int) (i % places.length)];
        double value = (samples[at] & 0xff) * full / OPAQUE;
        long bits = lane.kind() == 'f' ? lane.bitsOf(value) : Math.round(value);
        lane.set(pixels.memory(), pixels.slot(i), bits);
      }
      return pixels;
    }
  }

  /** A file's bytes, for elements whose shape is a height and a width. */
  static byte[] encode(Elements pixels, @Nullable ImageFormat format, String extension)
      throws IOException {
    int height = Math.toIntExact(pixels.shape().get(0));
    int width = Math.toIntExact(pixels.shape().get(1));
    int[] places = places(pixels.type(), format);
    boolean grey = places.length == 1;
    String kind = extension.startsWith("j") ? "jpeg" : extension.equals("dib") ? "bmp" : extension;
    boolean alpha = places.length == RGBA && (kind.equals("png") || kind.startsWith("tif"));
    int bands = kind.equals("pgm") || (grey && !kind.equals("ppm")) ? 1 : alpha ? RGBA : 3;
    var out = new ByteArrayOutputStream();
    if (kind.equals("ppm") || kind.equals("pgm") || kind.equals("pnm")) {
      out.writeBytes(
          ((bands == 1 ? "P5\n" : "P6\n") + width + " " + height + "\n255\n").getBytes(US_ASCII));
      for (int y = 0; y < height; y++) {
        for (int sample : row(pixels, format, y, bands)) {
          out.write(sample);
        }
      }
      return out.toByteArray();
    }
    var picture =
        new BufferedImage(
            width,
            height,
            bands == 1
                ? BufferedImage.TYPE_BYTE_GRAY
                : alpha ? BufferedImage.TYPE_4BYTE_ABGR : BufferedImage.TYPE_3BYTE_BGR);
    for (int y = 0; y < height; y++) {
      picture.getRaster().setPixels(0, y, width, 1, row(pixels, format, y, bands));
    }
    try (var stream = new MemoryCacheImageOutputStream(out)) {
      if (!ImageIO.write(picture, kind, stream)) {
        throw new IOException("the picture cannot be written as " + kind);
      }
    }
    return out.toByteArray();
  }

  /** The leading {@code bands} of red, green, blue and alpha, for each pixel of a row. */
  private static int[] row(Elements pixels, @Nullable ImageFormat format, int y, int bands) {
    int width = pixels.shape().get(1).intValue();
    Lane lane = Lane.of(pixels.type());
    int[] places = places(pixels.type(), format);
    double full = full(lane, format);
    int[] row = new int[width * bands];
    long number = (long) y * width * places.length;
    for (int x = 0; x < width; x++) {
      for (int place : places) {
        double value = lane.valueOf(lane.get(pixels.memory(), pixels.slot(number++)));
        int sample = Math.clamp(Math.round(value * OPAQUE / full), 0, OPAQUE);
        for (int band = 0; band < bands; band++) {
          if (band == place || places.length == 1) {
            row[x * bands + band] = sample;
          }
        }
      }
    }
    return row;
  }

  /** For each lane, its place among red, green, blue and alpha. */
  static int[] places(Type<?> pixel, @Nullable ImageFormat format) {
    if (pixel.isStruct() || pixel.lanes() > RGBA) {
      throw new IllegalArgumentException("a " + pixel + " is not a pixel");
    }
    String order = format == null ? "" : format.order().name();
    String names = order.startsWith("S") ? order.substring(1) : order;
    if (names.length() == 3 || (names.length() == RGBA && pixel.lanes() == 1)) {
      throw new IllegalArgumentException("pictures do not convert to the packed " + format);
    }
    int[] places = new int[pixel.lanes()];
    for (int i = 0; i < places.length; i++) {
      places[i] = names.length() == places.length ? "RGBA".indexOf(names.charAt(i)) : i;
    }
    return places;
  }

  /** The value of a channel at full brightness. */
  private static double full(Lane lane, @Nullable ImageFormat format) {
    if (lane.kind() == 'f') {
      return 1;
    }
    boolean normalized = format != null && format.channel().name().contains("NORM");
    int bits = Byte.SIZE * lane.bytes() - (lane.kind() == 'i' ? 1 : 0);
    return normalized || bits < Byte.SIZE ? (double) ((1L << bits) - 1) : OPAQUE;
  }
}
