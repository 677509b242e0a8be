package dev.kiln.cli.image;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** Checks a PNG's checksums, which ImageIO skips: a flipped bit would give wrong pixels. */
final class PngChunks {
  private static final int SIGNATURE_BYTES = 8;
  private static final int IEND = 0x49454e44;
  private static final int IDAT = 0x49444154;
  private static final int ANCILLARY = 0x20000000;

  /** Deflate shrinks data at most 1,032 times, and a pixel has at least a bit. */
  private static final int MAX_PIXELS_PER_BYTE = 1032 * Byte.SIZE;

  private PngChunks() {}

  /** Throws unless the file is complete and each chunk that the pixels depend on is intact. */
  static void verify(Path file, ImageSize size) throws IOException {
    long data = 0;
    var crc = new CRC32();
    try (var in =
        new DataInputStream(
            new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file)), crc))) {
      byte[] scratch = new byte[1 << 16];
      in.readFully(scratch, 0, SIGNATURE_BYTES);
      int type;
      do {
        long length = Integer.toUnsignedLong(in.readInt());
        crc.reset();
        type = in.readInt();
        data += type == IDAT ? length : 0;
        for (; length > 0; length -= scratch.length) {
          in.readFully(scratch, 0, (int) Math.min(length, scratch.length));
        }
        int computed = (int) crc.getValue();
        if (computed != in.readInt() && (type & ANCILLARY) == 0) {
          throw new IOException("a checksum does not match");
        }
      } while (type != IEND);
    }
    if (data * MAX_PIXELS_PER_BYTE < (long) size.width() * size.height()) {
      throw new EOFException();
    }
  }
}
