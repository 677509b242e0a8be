package dev.kiln.cli.image;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashSet;
import javax.imageio.stream.ImageInputStream;

/** Counts the pages that a TIFF promises. The decoder counts only those that survived a cut. */
final class TiffPages {
  private static final int BIG_TIFF = 43;

  private TiffPages() {}

  static int count(Path file) throws IOException {
    var directories = new HashSet<Long>();
    try (ImageInputStream in = ImageStreams.open(file)) {
      in.setByteOrder(in.readShort() == 0x4949 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
      boolean big = in.readShort() == BIG_TIFF;
      in.seek(big ? 8 : 4);
      long next = big ? in.readLong() : in.readUnsignedInt();
      while (next != 0) {
        if (!directories.add(next)) {
          throw new IOException("the TIFF image is damaged: its pages form a loop");
        }
        in.seek(next);
        long entryBytes = big ? in.readLong() * 20 : in.readUnsignedShort() * 12L;
        in.seek(in.getStreamPosition() + entryBytes);
        next = big ? in.readLong() : in.readUnsignedInt();
      }
    } catch (EOFException | IndexOutOfBoundsException cutOff) {
      // The page that was being reached for is counted, and reading it reports the damage.
    }
    return Math.max(1, directories.size());
  }
}
