package dev.kiln.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One version of a file: its text, with plain line ends and no byte order mark, and directives. */
final class SourceFile {
  static final int MAX_CHARS = 64 << 20;

  private final String name;
  private final Object identity;
  private final @Nullable Path path;
  private final String text;
  private final Lines lines;
  private volatile @Nullable Object status;
  private volatile @Nullable Outline outline;

  /**
   * Wraps text that was read.
   *
   * @param identity equal for all routes to one file, for {@code #pragma once}
   * @param path where it is on disk, if it is
   */
  SourceFile(String name, Object identity, @Nullable Path path, String text) {
    checkSize(name, text.length());
    this.name = name;
    this.identity = identity;
    this.path = path;
    this.text = clean(text);
    this.lines = new Lines(this.text);
  }

  static String readText(String name, InputStream in) throws IOException {
    checkSize(name, in.available());
    byte[] bytes = in.readNBytes(MAX_CHARS + 1);
    checkSize(name, bytes.length);
    if (bytes.length >= 2 && bytes[0] * bytes[1] == 2 && bytes[0] < 0) { // FF FE or FE FF
      throw new SourceException(name, 1, "the file is in UTF-16; save it as UTF-8");
    }
    String text = clean(new String(bytes, UTF_8));
    // In Shift JIS, GBK and Big5, a character's second byte can be that of a backslash. At the end
    // of a comment, it would make the next line part of the comment.
    return text.indexOf('\uFFFD') < 0
        ? text
        : text.replaceAll("(?<=\\P{ASCII})\\\\(?=[ \t]*\n)", "");
  }

  private static void checkSize(String name, int size) {
    if (size > MAX_CHARS) {
      throw new SourceException(name + ": its " + size + " bytes pass the limit of " + MAX_CHARS);
    }
  }

  private static String clean(String text) {
    String plain = text.startsWith("\uFEFF") ? text.substring(1) : text;
    if (plain.indexOf('\r') >= 0) {
      plain = plain.replace("\r\n", "\n").replace('\r', '\n');
    }
    // A preprocessor takes NUL as a space, but a driver may take it as the end.
    plain = plain.indexOf(0) < 0 ? plain : plain.replace('\0', ' ');
    return plain.endsWith("\n") ? plain : plain + "\n";
  }

  Object identity() {
    return identity;
  }

  @Nullable Path path() {
    return path;
  }

  /** The text, which ends in a line break. */
  String text() {
    return text;
  }

  boolean hasStatus(@Nullable Object current) {
    return current != null && current.equals(status);
  }

  /** Notes a status on disk that vouches for this text. */
  void setStatus(@Nullable Object status) {
    this.status = status;
  }

  Outline outline() {
    Outline known = outline;
    if (known == null) {
      known = new Outline(name, text);
      outline = known;
    }
    return known;
  }

  Lines lines() {
    return lines;
  }
}
