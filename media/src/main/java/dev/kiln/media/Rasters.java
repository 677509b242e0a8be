package dev.kiln.media;

import dev.kiln.Type;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import javax.imageio.ImageTypeSpecifier;

/**
 * Takes samples from Java 2D's rasters. It reads the raster itself, because {@link
 * BufferedImage#getRGB} takes grey to be linear and brightens it: 100 would become 168.
 */
final class Rasters {
  private Rasters() {}

  /** Palette indices and inks are not colours until the colour model has translated them. */
  private static boolean needsLookUp(ColorModel model) {
    int space = model.getColorSpace().getType();
    return model instanceof IndexColorModel
        || (space != ColorSpace.TYPE_RGB && space != ColorSpace.TYPE_GRAY);
  }

  /** Java 2D gives grey of fewer bits than 8, such as a mask's, a palette. */
  private static boolean isGrey(ColorModel model) {
    return model instanceof IndexColorModel palette
        && palette.getPixelSize() < Byte.SIZE
        && IntStream.range(0, palette.getMapSize())
            .allMatch(i -> (palette.getRGB(i) & 0xFF_FFFF) == palette.getBlue(i) * 0x01_0101);
  }

  static PictureShape shapeOf(ImageTypeSpecifier type, int width, int height) {
    ColorModel model = type.getColorModel();
    if (needsLookUp(model)) {
      return new PictureShape(
          width, height, model.hasAlpha() ? 4 : isGrey(model) ? 1 : 3, Type.UCHAR);
    }
    int bands = type.getNumBands();
    int bits = model.getComponentSize(0);
    int storage = type.getSampleModel().getDataType();
    Type<?> sample =
        switch (storage) {
          case DataBuffer.TYPE_FLOAT -> Type.FLOAT;
          case DataBuffer.TYPE_DOUBLE -> Type.DOUBLE;
          case DataBuffer.TYPE_SHORT -> Type.SHORT;
          default -> bits > Short.SIZE ? Type.UINT : bits > Byte.SIZE ? Type.USHORT : Type.UCHAR;
        };
    return sample == Type.USHORT || sample == Type.UINT
        ? new PictureShape(width, height, bands, sample, Math.scalb(1.0, bits) - 1)
        : new PictureShape(width, height, bands, sample);
  }

  static void put(Raster raster, ColorModel model, Canvas canvas) {
    PictureShape shape = canvas.shape;
    int width = shape.width();
    int count = width * shape.channels();
    int[] ints = new int[count];
    byte[] bytes = new byte[count];
    short[] shorts = new short[count];
    for (int y = 0; y < shape.height(); y++) {
      MemorySegment row;
      if (shape.sample() == Type.FLOAT) {
        row = MemorySegment.ofArray(raster.getPixels(0, y, width, 1, (float[]) null));
      } else if (shape.sample() == Type.DOUBLE) {
        row = MemorySegment.ofArray(raster.getPixels(0, y, width, 1, (double[]) null));
      } else if (needsLookUp(model)) {
        lookUp(
            new BufferedImage(model, (WritableRaster) raster, model.isAlphaPremultiplied(), null),
            y,
            bytes);
        row = MemorySegment.ofArray(bytes);
      } else {
        raster.getPixels(0, y, width, 1, ints);
        row =
            switch (shape.sample().byteSize()) {
              case 1 -> toBytes(ints, model, shape.channels(), bytes);
              case 2 -> toShorts(ints, shorts);
              default -> MemorySegment.ofArray(ints);
            };
      }
      canvas.put(y, row, ByteOrder.nativeOrder());
    }
  }

  private static void lookUp(BufferedImage image, int y, byte[] row) {
    int width = image.getWidth();
    int channels = row.length / width;
    int[] argb = image.getRGB(0, y, width, 1, null, 0, width);
    for (int x = 0; x < width; x++) {
      int rgba = Integer.rotateLeft(argb[x], Byte.SIZE);
      for (int channel = 0; channel < channels; channel++) {
        row[x * channels + channel] = (byte) (rgba >> (24 - Byte.SIZE * channel));
      }
    }
  }

  /** Channels of fewer bits than 8 are scaled up. */
  private static MemorySegment toBytes(int[] samples, ColorModel model, int bands, byte[] row) {
    for (int band = 0; band < bands; band++) {
      int white = (1 << model.getComponentSize(band < model.getNumComponents() ? band : 0)) - 1;
      for (int i = band; i < row.length; i += bands) {
        row[i] = (byte) (white == 0xff ? samples[i] : Canvas.toByte(samples[i], white));
      }
    }
    return MemorySegment.ofArray(row);
  }

  private static MemorySegment toShorts(int[] samples, short[] row) {
    for (int i = 0; i < row.length; i++) {
      row[i] = (short) samples[i];
    }
    return MemorySegment.ofArray(row);
  }
}
