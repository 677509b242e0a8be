package dev.kiln.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A path on a file system.
 *
 * <p>A file is taken to be unchanged if its inode, size and status-change time are, since no
 * program can set the last of those. Clocks tick coarsely, so that status is only relied on if it
 * was already old when the file was read. A younger file, and any file on a system without such a
 * time, is read again and compared.
 */
record FileLocation(Path path) implements Location {
  private static final long SETTLED_AFTER_MILLIS = 2500;
  private static final RecentlyUsed<Path, SourceFile> READ = new RecentlyUsed<>();

  FileLocation {
    Objects.requireNonNull(path, "path");
  }

  /** The file that an include names by an absolute path, or null if the path is relative. */
  static @Nullable Location absolute(String path) {
    return new FileLocation(Path.of("")).child(path) instanceof FileLocation file
            && file.path.isAbsolute()
        ? file
        : null;
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public @Nullable Location child(String name) {
    try {
      return new FileLocation(path.resolve(name));
    } catch (InvalidPathException e) {
      return null;
    }
  }

  @Override
  public @Nullable Location sibling(String name) {
    return new FileLocation(path.resolveSibling("")).child(name);
  }

  @Override
  public @Nullable SourceFile read(@Nullable SourceFile previous) {
    if (previous != null && previous.hasStatus(settledStatus())) {
      return previous;
    }
    if (!Files.isRegularFile(path)) {
      return null;
    }
    Object status = settledStatus();
    SourceFile known = READ.get(path);
    if (known != null && known.hasStatus(status)) {
      return known;
    }
    try (InputStream in = Files.newInputStream(path)) {
      String text = SourceFile.readText(name(), in);
      Path real = path.toRealPath();
      if (known == null || !known.text().equals(text) || !known.identity().equals(real)) {
        known = new SourceFile(name(), real, path.toAbsolutePath(), text);
        READ.put(path, known, text.length());
      }
      // A link that was turned meanwhile may turn back, and its old status with it.
      known.setStatus(Objects.equals(status, settledStatus()) ? status : null);
      return known;
    } catch (IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.toString();
      throw new SourceException(name() + ": cannot be read: " + reason, e);
    }
  }

  /** The file's status, or null if it cannot vouch for the content. */
  private @Nullable Object settledStatus() {
    long settled = System.currentTimeMillis() - SETTLED_AFTER_MILLIS;
    try {
      Map<String, Object> status =
          Files.readAttributes(path, "unix:ctime,lastModifiedTime,size,ino,dev");
      return status.get("ctime") instanceof FileTime changed && changed.toMillis() < settled
          ? status
          : null;
    } catch (IOException | UnsupportedOperationException e) {
      return null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileLocation that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }
}
