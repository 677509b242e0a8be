package dev.kiln.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;

/**
 * Files that only this user can change. Entries hold machine code, so whoever can write one can run
 * code in this process. Windows has no modes; there the profile folder's access list does the job.
 */
final class PrivateFiles {
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final Path OWN_PROCESS = Path.of("/proc/self");

  private PrivateFiles() {}

  static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, mode("rwx------"));
    }
  }

  static void write(Path file, byte[] bytes, OpenOption... options) throws IOException {
    try (var channel = Files.newByteChannel(file, Set.of(options), mode("rw-------"))) {
      for (var buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
        channel.write(buffer);
      }
    }
  }

  /** Whether the path belongs to this user or to the superuser, as a container image's files do. */
  static boolean hasTrustedOwner(Path path) throws IOException {
    return !UNIX || isTrusted(path, Files.getAttribute(path, "unix:uid"));
  }

  /** Whether the file has a trusted owner, and nobody else may write it. */
  static boolean isSafeToRead(Path file) throws IOException {
    if (!UNIX) {
      return true;
    }
    Map<String, Object> attributes = Files.readAttributes(file, "unix:uid,mode");
    return attributes.get("mode") instanceof Integer mode
        && (mode & WRITABLE_BY_OTHERS) == 0
        && attributes.get("uid") instanceof Integer owner
        && isTrusted(file, owner);
  }

  private static boolean isTrusted(Path path, Object owner) throws IOException {
    if (owner.equals(0)) {
      return true;
    }
    // A container's user often has a number and no name.
    return (Files.exists(OWN_PROCESS) && owner.equals(Files.getAttribute(OWN_PROCESS, "unix:uid")))
        || Files.getOwner(path).getName().equals(System.getProperty("user.name"));
  }

  private static FileAttribute<?>[] mode(String permissions) {
    return UNIX
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
