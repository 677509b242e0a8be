package dev.kiln.cli.image;

import com.twelvemonkeys.imageio.stream.BufferedFileImageInputStreamSpi;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import javax.imageio.stream.ImageInputStream;

/** Opens buffered streams that can seek. The JDK's own make a system call for every byte. */
final class ImageStreams {
  private ImageStreams() {}

  static ImageInputStream open(Path file) throws IOException {
    var stream =
        new BufferedFileImageInputStreamSpi().createInputStreamInstance(file.toFile(), false, null);
    if (stream == null) {
      throw new NoSuchFileException(file.toString());
    }
    return stream;
  }
}
