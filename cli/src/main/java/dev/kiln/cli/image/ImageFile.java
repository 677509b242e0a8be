package dev.kiln.cli.image;

import dev.kiln.vision.PixelFormat;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An open image file of one or more pages, for one thread at a time. A damaged, cut-off or
 * oversized image is an {@link IOException} whose message gives the cause but not the file's name.
 */
public interface ImageFile extends Closeable {
  /** Opens {@code file} as the format that its content shows. */
  static ImageFile open(Path file) throws IOException {
    ImageKind kind = ImageKind.of(file).orElse(null);
    if (kind == null) {
      throw new IOException(
          Files.size(file) == 0
              ? "the file is empty"
              : "not a PNG, JPEG, BMP, TIFF, PPM or PGM image");
    }
    return kind == ImageKind.NETPBM ? new NetpbmFile(file) : new ImageIoFile(file, kind);
  }

  /** Counts the pages: at least one. A last page that is damaged counts, and fails when read. */
  int pages() throws IOException;

  /** Returns the size of a page, counted from 0, without decoding it. */
  ImageSize size(int page) throws IOException;

  /**
   * Decodes a page to rows of 8-bit pixels, top row first. Samples are taken as stored: no gamma,
   * colour profile or orientation tag is applied. Grey goes to all three colours, and missing alpha
   * is 255.
   */
  byte[] read(int page, PixelFormat layout) throws IOException;
}
