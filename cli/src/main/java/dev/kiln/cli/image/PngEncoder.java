package dev.kiln.cli.image;

import dev.kiln.vision.PixelFormat;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Encodes 8-bit pixels as PNG. */
public final class PngEncoder {
  private PngEncoder() {}

  /** Returns a PNG file's bytes. It has an alpha channel if {@code layout} has. */
  public static byte[] encode(byte[] pixels, ImageSize size, PixelFormat layout)
      throws IOException {
    int[] offsets = Samples.channelOffsets(layout);
    boolean alpha = offsets.length == 4;
    var raster =
        Raster.createInterleavedRaster(
            new DataBufferByte(pixels, pixels.length),
            size.width(),
            size.height(),
            size.width() * offsets.length,
            offsets.length,
            offsets,
            null);
    var model =
        new ComponentColorModel(
            ColorSpace.getInstance(ColorSpace.CS_sRGB),
            alpha,
            false,
            alpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            DataBuffer.TYPE_BYTE);
    var png = new ByteArrayOutputStream();
    try (var out = new MemoryCacheImageOutputStream(png)) {
      ImageIO.write(new BufferedImage(model, raster, false, null), "png", out);
    }
    return png.toByteArray();
  }
}
