package dev.kiln.cli.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The image formats that can be read. */
public enum ImageKind {
  PNG("png", "\u0089PNG"),
  JPEG("jpg jpeg jpe jfif", "\u00ff\u00d8\u00ff"),
  BMP("bmp dib", "BM"),
  TIFF("tif tiff", "II*\0 MM\0* II+\0 MM\0+"),
  NETPBM("ppm pgm pnm", "P2 P3 P5 P6 \u00ef\u00bb\u00bfP");

  private final String extensions;
  private final String signatures;

  ImageKind(String extensions, String signatures) {
    this.extensions = extensions;
    this.signatures = signatures;
  }

  /** Returns whether {@code extension}, in lower case and without its dot, is that of an image. */
  public static boolean isImageExtension(String extension) {
    for (ImageKind kind : values()) {
      if (words(kind.extensions).contains(extension)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the format that the first bytes of {@code file} announce, whatever its name. */
  public static Optional<ImageKind> of(Path file) throws IOException {
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(4), ISO_8859_1);
    }
    for (ImageKind kind : values()) {
      for (String signature : words(kind.signatures)) {
        if (start.startsWith(signature)) {
          return Optional.of(kind);
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
