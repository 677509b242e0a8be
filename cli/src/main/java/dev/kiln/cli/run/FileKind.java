package dev.kiln.cli.run;

import java.nio.file.Path;
import java.util.Locale;

/** What a file holds, by its name. */
enum FileKind {
  NPY,
  BIN,
  /** Any other: a picture's content tells its format. */
  PICTURE;

  static FileKind of(Path file) {
    return switch (extension(file)) {
      case "npy" -> NPY;
      case "bin" -> BIN;
      default -> PICTURE;
    };
  }

  /** In lower case and without its dot. */
  static String extension(Path file) {
    String name = String.valueOf(file.getFileName());
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
