package dev.kiln.cli.image;

import dev.kiln.vision.FrameFormat;
import java.io.IOException;

/** The size of an image in pixels. */
public record ImageSize(int width, int height) {
  /** The longest side of an image that is read. */
  public static final int MAX_SIDE = FrameFormat.MAX_SIDE;

  /** Checks the size that a file's header claims, before anything is allocated for it. */
  static ImageSize claimed(int width, int height) throws IOException {
    var size = new ImageSize(width, height);
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE) {
      throw new IOException("the image is " + size + ", but a side must be 1 to " + MAX_SIDE);
    }
    return size;
  }

  @Override
  public String toString() {
    return width + "x" + height;
  }
}
