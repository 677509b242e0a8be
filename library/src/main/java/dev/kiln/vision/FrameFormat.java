package dev.kiln.vision;

import java.util.Objects;

/** The shape of a frame, whose rows follow each other from the top with no padding. */
public record FrameFormat(int width, int height, PixelFormat pixels) {
  /** The most pixels along a side. */
  public static final int MAX_SIDE = 16_384;

  /** Checks the size. */
  public FrameFormat {
    Objects.requireNonNull(pixels);
    if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE) {
      throw new IllegalArgumentException(
          "a frame's sides must be from 1 to %d pixels, not %dx%d"
              .formatted(MAX_SIDE, width, height));
    }
  }

  /** The size of one frame. */
  public long byteSize() {
    return (long) width * height * pixels.bytesPerPixel();
  }

  /** The format after halving, which drops an odd last row or column. It needs at least 2x2. */
  public FrameFormat halved() {
    if (Math.min(width, height) < 2) {
      throw new IllegalArgumentException(
          "a frame must be at least 2x2 to be halved, not " + width + "x" + height);
    }
    return new FrameFormat(width / 2, height / 2, pixels);
  }
}
