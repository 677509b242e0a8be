package dev.kiln.cli.image;

import dev.kiln.vision.PixelFormat;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.util.Arrays;

/**
 * Packs decoded samples into 8-bit pixels. It reads the raster itself, because {@link
 * BufferedImage#getRGB} takes grey to be linear and brightens it: 100 would become 168.
 */
final class Samples {
  private final int width;
  private final int[] offsets;
  private final byte[] pixels;
  private int next;

  Samples(ImageSize size, PixelFormat layout) {
    width = size.width();
    offsets = channelOffsets(layout);
    pixels = new byte[width * size.height() * offsets.length];
  }

  /** Returns where red, green, blue and any alpha lie within a pixel. */
  static int[] channelOffsets(PixelFormat layout) {
    return switch (layout) {
      case RGBA -> new int[] {0, 1, 2, 3};
      case BGRA -> new int[] {2, 1, 0, 3};
      case RGB -> new int[] {0, 1, 2};
    };
  }

  /**
   * Scales a sample of 0 to {@code max} to 8 bits. One of 16 bits keeps its high byte, and a BMP's
   * channel of no bits is 0.
   */
  static int toByte(int sample, int max) {
    return max == 0xffff ? sample >> 8 : (int) ((sample * 255L + max / 2) / Math.max(1, max));
  }

  /** Appends a row of 8-bit samples, {@code bands} a pixel: 1 or 3 colours, then any alpha. */
  void addRow(int[] row, int bands, int colours, boolean hasAlpha) {
    int step = colours == 1 ? 0 : 1;
    int pixelBytes = offsets.length;
    int red = offsets[0];
    int blue = offsets[2];
    int to = next;
    for (int from = 0; from < width * bands; from += bands, to += pixelBytes) {
      pixels[to + red] = (byte) row[from];
      pixels[to + 1] = (byte) row[from + step];
      pixels[to + blue] = (byte) row[from + 2 * step];
      if (pixelBytes == 4) {
        pixels[to + 3] = (byte) (hasAlpha ? row[from + colours] : 255);
      }
    }
    next = to;
  }

  byte[] pixels() {
    return pixels;
  }

  static byte[] of(BufferedImage image, PixelFormat layout) throws IOException {
    var samples = new Samples(new ImageSize(image.getWidth(), image.getHeight()), layout);
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    if (model instanceof IndexColorModel
        || (space != ColorSpace.TYPE_RGB && space != ColorSpace.TYPE_GRAY)) {
      samples.addLookedUp(image);
    } else {
      samples.addStored(image.getRaster(), model);
    }
    return samples.pixels;
  }

  /** Palette indices and inks are not colours until the colour model has translated them. */
  private void addLookedUp(BufferedImage image) {
    int[] argb = new int[width];
    int[] row = new int[width * 4];
    for (int y = 0; y < image.getHeight(); y++) {
      image.getRGB(0, y, width, 1, argb, 0, width);
      for (int x = 0; x < width; x++) {
        row[4 * x] = argb[x] >> 16;
        row[4 * x + 1] = argb[x] >> 8;
        row[4 * x + 2] = argb[x];
        row[4 * x + 3] = argb[x] >> 24;
      }
      addRow(row, 4, 3, true);
    }
  }

  private void addStored(Raster raster, ColorModel model) throws IOException {
    int type = raster.getDataBuffer().getDataType();
    if (type == DataBuffer.TYPE_SHORT
        || Arrays.stream(model.getComponentSize()).anyMatch(bits -> bits > 16)) {
      throw new IOException(
          "the samples are signed or have over 16 bits; only unsigned ones up to 16 are read");
    }
    int bands = raster.getNumBands();
    int[] row = new int[width * bands];
    for (int y = 0; y < raster.getHeight(); y++) {
      raster.getPixels(0, y, width, 1, row);
      for (int band = 0; band < Math.min(bands, model.getNumComponents()); band++) {
        int max = (1 << model.getComponentSize(band)) - 1;
        for (int i = band; max != 255 && i < row.length; i += bands) {
          row[i] = toByte(row[i], max);
        }
      }
      addRow(row, bands, model.getNumColorComponents(), model.hasAlpha());
    }
  }
}
