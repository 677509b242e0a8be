package dev.kiln.media;

import dev.kiln.Type;
import dev.kiln.vision.FrameFormat;
import java.io.IOException;

/**
 * How a picture's samples lie in memory: rows from the top, pixels from the left, then channels,
 * with no padding and in the host's byte order.
 *
 * @param channels 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGBA, or more in a TIFF
 * @param sample a scalar type, such as {@link Type#UCHAR}, {@link Type#USHORT} or {@link
 *     Type#FLOAT}
 * @param white the sample of full brightness: 255 at 8 bits, 4095 at 12, and 1 for floating point
 */
public record PictureShape(int width, int height, int channels, Type<?> sample, double white) {
  /** The most pixels along a side of a picture that is read, unless by a {@link StackFile}. */
  public static final int MAX_SIDE = FrameFormat.MAX_SIDE;

  /** The most along any side, as in the TIFF of a whole slide. A row's bytes still fit an int. */
  static final int LONGEST_SIDE = 1 << 20;

  /** The most channels. */
  public static final int MAX_CHANNELS = 64;

  /** Checks the sizes. */
  public PictureShape {
    if (!isSize(width, height, LONGEST_SIDE)) {
      throw new IllegalArgumentException(badSize(width, height, LONGEST_SIDE));
    }
    if (channels < 1 || channels > MAX_CHANNELS || sample.isStruct() || sample.lanes() != 1) {
      throw new IllegalArgumentException(
          "a pixel has 1 to %d scalars, not %d of %s".formatted(MAX_CHANNELS, channels, sample));
    }
  }

  /** A shape whose white is the largest integer of its type, or 1 for floating point. */
  public PictureShape(int width, int height, int channels, Type<?> sample) {
    this(
        width,
        height,
        channels,
        sample,
        sample.scalar().isFloating() ? 1 : sample.scalar().largestInteger());
  }

  /** Checks the size that a file's header claims, before anything is allocated for it. */
  static void checkClaimed(long width, long height) throws IOException {
    checkClaimed(width, height, MAX_SIDE);
  }

  static void checkClaimed(long width, long height, int most) throws IOException {
    if (!isSize(width, height, most)) {
      throw new IOException(badSize(width, height, most));
    }
  }

  private static boolean isSize(long width, long height, int most) {
    return Math.min(width, height) >= 1 && Math.max(width, height) <= most;
  }

  private static String badSize(long width, long height, int most) {
    return "the image is " + width + "x" + height + ", but a side must be 1 to " + most;
  }

  /** The size of one picture. */
  public long byteSize() {
    return (long) rowBytes() * height;
  }

  int rowBytes() {
    return width * pixelBytes();
  }

  int pixelBytes() {
    return channels * sample.byteSize();
  }

  boolean hasAlpha() {
    return channels == 2 || channels == 4;
  }

  @Override
  public String toString() {
    return width + "x" + height + " with " + channels + " " + sample + " a pixel";
  }
}
