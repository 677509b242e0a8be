package dev.kiln.cli.image;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.vision.PixelFormat;
import java.awt.image.BufferedImage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;

/** A PNG, JPEG, BMP or TIFF file, with the damage that ImageIO forgives turned into errors. */
final class ImageIoFile implements ImageFile {
  /** Words in the warnings after which a decoder makes up the missing pixels. */
  private static final List<String> DAMAGE =
      List.of("truncated", "premature", "bad huffman", "instead of rst", "eof", "end of");

  private final Path file;
  private final ImageKind kind;
  private final int pages;
  private final ImageInputStream stream;
  private final ImageReader reader;
  private @Nullable String damage;

  ImageIoFile(Path file, ImageKind kind) throws IOException {
    this.file = file;
    this.kind = kind;
    pages = kind == ImageKind.TIFF ? TiffPages.count(file) : 1;
    if (kind == ImageKind.BMP) {
      refuseWrapper(file);
    }
    reader = ImageIO.getImageReadersByFormatName(kind.name()).next();
    stream =
        kind == ImageKind.JPEG
            ? new ByteArrayImageInputStream(JpegSegments.readWithoutProfile(file))
            : ImageStreams.open(file);
    reader.setInput(stream, false, true);
    reader.addIIOReadWarningListener((_, warning) -> noteDamage(warning));
  }

  /** A BMP for printers can wrap a JPEG or PNG, which would be decoded with none of the checks. */
  private static void refuseWrapper(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      ByteBuffer header =
          ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(34), 34)).order(ByteOrder.LITTLE_ENDIAN);
      int compression = header.getInt(14) == 12 ? 0 : header.getInt(30); // OS/2's header has none
      if (compression == 4 || compression == 5) {
        throw new IOException("the BMP file wraps a JPEG or PNG image; save it as one of those");
      }
    }
  }

  private void noteDamage(String warning) {
    for (String word : DAMAGE) {
      if (damage == null && warning.toLowerCase(Locale.ROOT).contains(word)) {
        damage = warning;
      }
    }
  }

  @Override
  public int pages() {
    return pages;
  }

  @Override
  public ImageSize size(int page) throws IOException {
    int width;
    int height;
    try {
      width = reader.getWidth(page);
      height = reader.getHeight(page);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    return ImageSize.claimed(width, height);
  }

  @Override
  public byte[] read(int page, PixelFormat layout) throws IOException {
    ImageSize size = size(page);
    BufferedImage image;
    damage = null;
    try {
      ImageReadParam param = reader.getDefaultReadParam();
      if (kind == ImageKind.PNG) {
        PngChunks.verify(file, size);
      } else if (kind == ImageKind.TIFF) {
        param.setDestinationType(reader.getRawImageType(page)); // any other applies the profile
      }
      image = reader.read(page, param);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    if (damage != null) {
      throw new IOException("the " + kind + " image is cut off or damaged (" + damage + ")");
    }
    try {
      return Samples.of(image, layout);
    } catch (RuntimeException e) { // a colour model that does not fit the samples
      throw unreadable(e);
    }
  }

  /** Decoders meet bad data with unchecked exceptions as often as with checked ones. */
  private IOException unreadable(Exception failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof OutOfMemoryError error) {
      throw error;
    }
    boolean explains =
        (cause instanceof IOException && !(cause instanceof EOFException))
            || cause instanceof IllegalArgumentException;
    String problem =
        explains && cause.getMessage() != null
            ? "cannot be read (" + CommandFailure.reason(cause) + ")"
            : "is cut off or damaged";
    return new IOException("the " + kind + " image " + problem, failure);
  }

  @Override
  public void close() throws IOException {
    reader.dispose();
    stream.close();
  }
}
