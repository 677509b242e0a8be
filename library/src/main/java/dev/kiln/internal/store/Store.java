package dev.kiln.internal.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One kind of cached value, such as program binaries, as files that any number of threads and
 * processes share without locks. Losing an entry is always allowed; serving a wrong one never is.
 *
 * <p>An entry is the file {@code ROOT/KIND/HASH.kiln}, where {@code HASH} is the key's 64-bit
 * FNV-1a in hex. Its numbers are big-endian and four bytes long:
 *
 * <pre>
 *  0  "KILN"
 *  4  layout of this header, 1
 *  8  CRC32C of all that follows
 * 12  version of the payload's format, chosen by the kind's owner
 * 16  length of the key
 * 20  length of the payload
 * 24  the key in UTF-8, then the payload
 * </pre>
 *
 * <p>A writer fills a file in {@code KIND/kiln-partial} and renames it into place, so a reader sees
 * the old entry or the new one. Nothing is synced: what a power cut tears, the checksum catches.
 * Partial files that a killed writer left are swept by later writes.
 *
 * <p>A file's modification time is its last use. To bound the size without listing the folder at
 * each write, writers append one byte per block written to {@code KIND/kiln-written}. When that
 * stands for an eighth of the limit, the writer that notices removes it and prunes to seven
 * eighths. A listing is thus paid for by a proportional amount of writing, however short-lived the
 * processes.
 */
public final class Store {
  /** The bytes that each kind may occupy unless told otherwise. */
  public static final long DEFAULT_LIMIT = 1L << 30;

  private static final int BLOCK = 4096;
  private static final String PARTIAL_FOLDER = "kiln-partial";
  private static final String PARTIAL_SUFFIX = ".partial";
  private static final String TALLY = "kiln-written";
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  /**
   * An entry's file.
   *
   * @param kind the kind that it belongs to
   * @param file where it lies
   * @param bytes the file's length
   * @param lastUsed when it was last read or written
   */
  public record Entry(String kind, Path file, long bytes, Instant lastUsed) {
    /** Reads the file and returns its key, or empty if it is damaged. Does not count as a use. */
    public Optional<String> key() {
      EntryFormat.Decoded decoded = load(file);
      return decoded == null ? Optional.empty() : Optional.of(decoded.key());
    }

    /** Reads the file and returns its payload, or empty if it is damaged or of another version. */
    public Optional<byte[]> payload(int version) {
      return payloadOf(load(file), version);
    }

    /** Removes the file, and returns whether this call did so. */
    public boolean delete() {
      return file.toFile().delete();
    }
  }

  private final Path root;
  private final Path folder;
  private final String kind;
  private final int version;
  private final long limit;

  /** A store in {@code root/kind} of at most {@code limit} bytes. Touches no file yet. */
  public Store(Path root, String kind, int version, long limit) {
    this.root = root;
    this.folder = root.resolve(kind);
    this.kind = kind;
    this.version = version;
    this.limit = limit;
  }

  /** The store for {@code kind} under {@link #root()}, with payloads in format {@code version}. */
  public static Store of(String kind, int version) {
    return new Store(root(), kind, version, DEFAULT_LIMIT);
  }

  /** The property {@code kiln.cache.dir}, else {@code KILN_CACHE_DIR}, else the platform's own. */
  public static Path root() {
    return CacheFolder.locate(System.getProperties(), System.getenv());
  }

  /** Every kind that was written under {@code root}, for upkeep: their version is not known. */
  public static List<Store> all(Path root) {
    var stores = new ArrayList<Store>();
    for (File child : children(root)) {
      if (new File(child, PARTIAL_FOLDER).isDirectory()) {
        stores.add(new Store(root, child.getName(), 0, DEFAULT_LIMIT));
      }
    }
    stores.sort(Comparator.comparing(Store::kind));
    return stores;
  }

  /** The name of this store's folder. */
  public String kind() {
    return kind;
  }

  /** Returns the payload, or empty if it is missing, damaged, untrusted or of another version. */
  public Optional<byte[]> read(String key) {
    Path file = folder.resolve(EntryFormat.fileName(key));
    EntryFormat.Decoded decoded = load(file);
    if (decoded == null || !decoded.key().equals(key) || !isTrusted()) {
      return Optional.empty();
    }
    file.toFile().setLastModified(System.currentTimeMillis());
    return payloadOf(decoded, version);
  }

  /** Stores the payload and returns true, or returns false if the disk or the limit forbids it. */
  public boolean write(String key, byte[] payload) {
    byte[] bytes = EntryFormat.encode(version, key, payload);
    String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    Path partial = folder.resolve(PARTIAL_FOLDER).resolve(unique + PARTIAL_SUFFIX);
    try {
      PrivateFiles.createFolders(root);
      if (occupied(bytes.length) > pruneTarget() || !PrivateFiles.hasTrustedOwner(root)) {
        return false;
      }
      PrivateFiles.createFolders(folder);
      if (!PrivateFiles.hasTrustedOwner(folder)) {
        return false;
      }
      PrivateFiles.createFolders(folder.resolve(PARTIAL_FOLDER));
      sweepPartials(Instant.now().minus(ABANDONED_AFTER));
      PrivateFiles.write(partial, bytes, CREATE_NEW, WRITE);
      // Counted first, so that a kill between the two steps cannot hide an entry from the tally.
      Path tally = folder.resolve(TALLY);
      byte[] blocks = new byte[(int) (occupied(bytes.length) / BLOCK)];
      PrivateFiles.write(tally, blocks, CREATE, APPEND, NOFOLLOW_LINKS);
      Path file = Files.move(partial, folder.resolve(EntryFormat.fileName(key)), ATOMIC_MOVE);
      file.toFile().setLastModified(System.currentTimeMillis());
      if (tally.toFile().length() * BLOCK >= limit - pruneTarget() && Files.deleteIfExists(tally)) {
        prune(pruneTarget());
      }
      return true;
    } catch (IOException e) {
      partial.toFile().delete();
      return false;
    }
  }

  /** Removes the entry for {@code key}, and returns whether this call did so. */
  public boolean delete(String key) {
    return folder.resolve(EntryFormat.fileName(key)).toFile().delete();
  }

  /** The entries, most recently used first. Reads none of them. */
  public List<Entry> list() {
    var entries = new ArrayList<Entry>();
    for (File file : children(folder)) {
      if (EntryFormat.isOwnName(file.getName(), EntryFormat.SUFFIX)) {
        describe(file.toPath()).ifPresent(entries::add);
      }
    }
    entries.sort(Comparator.comparing(Entry::lastUsed).reversed());
    return entries;
  }

  /** Reads every entry and returns the damaged ones, which stay in place. */
  public List<Entry> verify() {
    return list().stream().filter(e -> e.key().isEmpty() && Files.exists(e.file())).toList();
  }

  /** Removes the least recently used entries until the rest fit {@code bytes}, and returns them. */
  public List<Entry> prune(long bytes) {
    sweepPartials(Instant.now().minus(ABANDONED_AFTER));
    var removed = new ArrayList<Entry>();
    long total = 0;
    for (Entry entry : list()) {
      total += occupied(entry.bytes());
      if (total > bytes && entry.delete()) {
        removed.add(entry);
      }
    }
    return removed;
  }

  /** Removes every file that a store wrote here and no other, and returns the entries removed. */
  public List<Entry> clear() {
    sweepPartials(Instant.MAX);
    folder.resolve(TALLY).toFile().delete();
    return prune(0);
  }

  private long pruneTarget() {
    return limit - limit / 8;
  }

  private static long occupied(long bytes) {
    return Math.max(1, Math.ceilDiv(bytes, BLOCK)) * BLOCK;
  }

  private boolean isTrusted() {
    try {
      return PrivateFiles.hasTrustedOwner(root) && PrivateFiles.hasTrustedOwner(folder);
    } catch (IOException e) {
      return false;
    }
  }

  private void sweepPartials(Instant before) {
    for (File file : children(folder.resolve(PARTIAL_FOLDER))) {
      if (EntryFormat.isOwnName(file.getName(), PARTIAL_SUFFIX)
          && Instant.ofEpochMilli(file.lastModified()).isBefore(before)) {
        file.delete();
      }
    }
  }

  private Optional<Entry> describe(Path file) {
    try {
      var status = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      return Optional.of(
          new Entry(kind, file, status.size(), status.lastModifiedTime().toInstant()));
    } catch (IOException removedMeanwhile) {
      return Optional.empty();
    }
  }

  private static File[] children(Path folder) {
    File[] children = folder.toFile().listFiles();
    return children == null ? new File[0] : children;
  }

  private static EntryFormat.@Nullable Decoded load(Path path) {
    File file = path.toFile();
    if (!file.isFile() || file.length() > DEFAULT_LIMIT) {
      return null;
    }
    // Unlike a channel, a stream is already loaded in a cold JVM and is not closed by an interrupt.
    try (var in = new FileInputStream(file)) {
      return PrivateFiles.isSafeToRead(path) ? EntryFormat.read(in) : null;
    } catch (IOException e) {
      return null;
    }
  }

  private static Optional<byte[]> payloadOf(EntryFormat.@Nullable Decoded decoded, int version) {
    if (decoded == null || decoded.version() != version) {
      return Optional.empty();
    }
    byte[] payload = new byte[decoded.payload().remaining()];
    decoded.payload().get(payload);
    return Optional.of(payload);
  }
}
