package dev.kiln.vision;

/** The order of a pixel's channels in memory, one byte each. */
public enum PixelFormat {
  /** Red, green, blue, alpha. */
  RGBA(4, 0),
  /** Blue, green, red, alpha. */
  BGRA(4, 2),
  /** Red, green, blue. */
  RGB(3, 0);

  private final int bytes;
  private final int red;

  PixelFormat(int bytes, int red) {
    this.bytes = bytes;
    this.red = red;
  }

  /** The size of one pixel. */
  public int bytesPerPixel() {
    return bytes;
  }

  /** Which of a pixel's bytes is red. */
  public int redOffset() {
    return red;
  }
}
