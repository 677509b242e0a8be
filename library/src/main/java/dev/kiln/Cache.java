package dev.kiln;

import dev.kiln.internal.device.DriverIdentity;
import dev.kiln.internal.program.DiskSlot;
import dev.kiln.internal.program.ProgramEntry;
import dev.kiln.internal.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Upkeep of all that Kiln stores on disk. None is ever needed: the cache bounds its own size and
 * ignores damaged entries. Each method is safe while other processes use the cache, and touches
 * only files that Kiln wrote.
 *
 * <p>A program's key has its expanded text, its options, the device's name, vendor, extensions and
 * version, the driver's and platform's versions, and the variables that change code in PoCL,
 * Oclgrind, Mesa, clvk, and AMD's and Intel's drivers. Its entry holds the binary, the kernels'
 * signatures and the log.
 */
public final class Cache {
  /**
   * One stored value.
   *
   * @param kind what sort of value it is, such as {@code programs}
   * @param bytes the file's length
   * @param intact whether its checksum holds and only this user can change it
   * @param description what it is for, in one line; empty unless it is intact
   */
  public record Entry(
      String kind, Path file, long bytes, Instant lastUsed, boolean intact, String description) {}

  private final Path folder;

  private Cache(Path folder) {
    this.folder = folder;
  }

  /** The cache that this process uses. */
  public static Cache standard() {
    return new Cache(Store.root());
  }

  /** The cache in a folder, as {@code KILN_CACHE_DIR} would name it. */
  public static Cache in(Path folder) {
    return new Cache(folder);
  }

  /** Where it is. The folder need not exist. */
  public Path folder() {
    return folder;
  }

  /** Reads and checks all entries, and returns them with the most recently used first. */
  public List<Entry> entries() {
    List<Store.Entry> files = new ArrayList<>();
    for (Store store : Store.all(folder)) {
      files.addAll(store.list());
    }
    files.sort(Comparator.comparing(Store.Entry::lastUsed).reversed());
    List<Entry> entries = new ArrayList<>();
    for (Store.Entry file : files) {
      String key = file.key().orElse(null);
      if (key != null || Files.exists(file.file())) {
        String description = key == null ? "" : describe(file, key);
        entries.add(
            new Entry(
                file.kind(), file.file(), file.bytes(), file.lastUsed(), key != null, description));
      }
    }
    return List.copyOf(entries);
  }

  /**
   * Removes damaged entries, and the least recently used until the rest take at most {@code bytes}.
   * Returns those removed, which leaves out any that this user may not remove.
   */
  public List<Entry> prune(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a cache cannot be pruned to " + bytes + " bytes");
    }
    List<Entry> removed = new ArrayList<>();
    long total = 0;
    for (Entry entry : entries()) {
      total += entry.intact() ? entry.bytes() : 0;
      if ((!entry.intact() || total > bytes) && entry.file().toFile().delete()) {
        removed.add(entry);
      }
    }
    for (Store store : Store.all(folder)) {
      store.prune(Long.MAX_VALUE); // It sweeps up after killed writers.
    }
    return List.copyOf(removed);
  }

  /** Removes all entries, and returns those removed. Programs already in memory stay there. */
  public List<Entry> clear() {
    List<Entry> removed = prune(0);
    Store.all(folder).forEach(Store::clear);
    return removed;
  }

  private static String describe(Store.Entry file, String key) {
    if (!file.kind().startsWith(DiskSlot.BINARIES)) {
      return key.replaceAll("\\p{Cntrl}+", " ").strip();
    }
    ProgramEntry entry = ProgramEntry.decode(file.payload(ProgramEntry.VERSION).orElse(null));
    String name = entry == null ? "a program" : entry.request().name();
    return (name + " for " + DriverIdentity.deviceName(key)).replaceAll("\\p{Cntrl}+", " ");
  }
}
