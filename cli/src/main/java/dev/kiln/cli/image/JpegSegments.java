package dev.kiln.cli.image;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hides a JPEG's colour profile from ImageIO, which has no setting to leave it unapplied. */
final class JpegSegments {
  private static final long MAX_BYTES = 1L << 30;
  private static final byte MARKER = (byte) 0xff;
  private static final byte START_OF_SCAN = (byte) 0xda;
  private static final byte APP2 = (byte) 0xe2;
  private static final byte COMMENT = (byte) 0xfe;

  private JpegSegments() {}

  /** Reads the file, relabelling as comments the APP2 segments that hold a profile. */
  static byte[] readWithoutProfile(Path file) throws IOException {
    long size = Files.size(file);
    if (size > MAX_BYTES) {
      throw new IOException("the JPEG file has " + size + " bytes; the limit is " + MAX_BYTES);
    }
    byte[] jpeg = Files.readAllBytes(file);
    int at = 2;
    while (at + 3 < jpeg.length && jpeg[at] == MARKER && jpeg[at + 1] != START_OF_SCAN) {
      if (jpeg[at + 1] == APP2) {
        jpeg[at + 1] = COMMENT;
      }
      boolean padding = jpeg[at + 1] == MARKER;
      at += padding ? 1 : 2 + ((jpeg[at + 2] & 0xff) << 8 | (jpeg[at + 3] & 0xff));
    }
    return jpeg;
  }
}
