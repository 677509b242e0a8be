package dev.kiln.cli.image;

import dev.kiln.vision.PixelFormat;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.stream.ImageInputStream;

/** A PPM or PGM file. The binary forms may hold several images, one after another. */
final class NetpbmFile implements ImageFile {
  private final ImageInputStream in;
  private final List<Long> pageStarts = new ArrayList<>(List.of(0L));

  NetpbmFile(Path file) throws IOException {
    in = ImageStreams.open(file);
    try {
      while (skipToNextPage()) {
        pageStarts.add(in.getStreamPosition());
      }
    } catch (IOException damaged) {
      // The damaged page is the last one counted, and reading it reports the cause.
    }
  }

  private boolean skipToNextPage() throws IOException {
    NetpbmHeader header = header(pageStarts.size() - 1);
    if (header.plain()) {
      return false;
    }
    long end = endOf(header);
    in.seek(end);
    int c = in.read();
    for (; Character.isWhitespace(c); c = in.read()) {
      end++;
    }
    in.seek(end);
    return c >= 0;
  }

  private long endOf(NetpbmHeader header) throws IOException {
    return in.getStreamPosition() + (long) header.rowBytes() * header.size().height();
  }

  @Override
  public int pages() {
    return pageStarts.size();
  }

  @Override
  public ImageSize size(int page) throws IOException {
    return header(page).size();
  }

  private NetpbmHeader header(int page) throws IOException {
    in.seek(pageStarts.get(page));
    NetpbmHeader header = NetpbmHeader.read(in);
    if (!header.plain()) {
      skipLineFeedOfCrlf(header);
    }
    return header;
  }

  /**
   * One byte ends a header, but Windows programs write CRLF. The LF could as well be the first
   * sample, so it is skipped only if the samples then reach the end of the file or the next image.
   */
  private void skipLineFeedOfCrlf(NetpbmHeader header) throws IOException {
    long start = in.getStreamPosition();
    long end = endOf(header);
    in.seek(start - 1);
    if (in.read() == '\r' && in.read() == '\n' && end < in.length()) {
      in.seek(end + 1);
      int following = in.read();
      if (following < 0 || following == 'P' || following == '\r') {
        start++;
      }
    }
    in.seek(start);
  }

  @Override
  public byte[] read(int page, PixelFormat layout) throws IOException {
    NetpbmHeader header = header(page);
    // Before anything is allocated. A sample in text takes at least as many bytes as a binary one.
    if (endOf(header) - (header.plain() ? 1 : 0) > in.length()) {
      throw new EOFException();
    }
    var samples = new Samples(header.size(), layout);
    byte[] bytes = new byte[header.rowBytes()];
    int[] row = new int[header.size().width() * header.bands()];
    for (int y = 0; y < header.size().height(); y++) {
      readRow(header, bytes, row);
      samples.addRow(row, header.bands(), header.bands(), false);
    }
    return samples.pixels();
  }

  private void readRow(NetpbmHeader header, byte[] bytes, int[] row) throws IOException {
    int max = header.max();
    if (!header.plain()) {
      in.readFully(bytes);
    }
    for (int i = 0; i < row.length; i++) {
      int sample;
      if (header.plain()) {
        sample = NetpbmHeader.readNumber(in);
      } else if (max > 255) {
        sample = (bytes[2 * i] & 0xff) << 8 | (bytes[2 * i + 1] & 0xff);
      } else {
        sample = bytes[i] & 0xff;
      }
      if (sample > max) {
        throw new IOException("a sample is " + sample + ", but the header allows " + max);
      }
      row[i] = max == 255 ? sample : Samples.toByte(sample, max);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
