package dev.kiln.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("once")
class StoreTest {
  private static final byte[] VALUE = {1, 2, 3};
  private static final int LIMIT = 256 * 1024;

  private Path root;
  private Store store;

  @BeforeEach
  void open(@TempDir Path folder) {
    root = folder.resolve("my cache");
    store = new Store(root, "things", 1, LIMIT);
  }

  private Path file(String key) {
    return root.resolve("things").resolve(EntryFormat.fileName(key));
  }

  @Test
  void returnsOnlyTheSameKeyAndVersion() throws IOException {
    assertThat(store.read("ключ")).isEmpty();
    assertThat(store.write("ключ", VALUE)).isTrue();
    assertThat(store.read("ключ")).hasValue(VALUE);
    assertThat(store.list().getFirst().key()).hasValue("ключ");
    assertThat(new Store(root, "things", 2, LIMIT).read("ключ")).isEmpty();
    Files.move(file("ключ"), file("other"));
    assertThat(store.read("other")).isEmpty();
  }

  @Test
  void noticesEveryFlippedBitAndEveryCut() throws IOException {
    store.write("key", VALUE);
    byte[] intact = Files.readAllBytes(file("key"));
    for (int bit = 0; bit < intact.length * 8; bit++) {
      byte[] flipped = intact.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      Files.write(file("key"), flipped);
      assertThat(store.read("key")).isEmpty();
      Files.write(file("key"), Arrays.copyOf(intact, bit / 8));
      assertThat(store.read("key")).isEmpty();
    }
    store.write("good", VALUE);
    assertThat(store.verify()).extracting(Store.Entry::file).containsExactly(file("key"));
  }

  @Test
  void isPrivateAndDistrustsWhatOthersCouldWrite() throws IOException {
    store.write("key", VALUE);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(root)))
        .isEqualTo("rwx------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("key"))))
        .isEqualTo("rw-------");
    Files.setPosixFilePermissions(file("key"), PosixFilePermissions.fromString("rw-rw-rw-"));
    assertThat(store.read("key")).isEmpty();
    if (Files.getAttribute(root, "unix:uid").equals(0)) { // only the superuser can give files away
      store.write("key", VALUE);
      Files.setAttribute(root, "unix:uid", 54321);
      assertThat(store.read("key")).isEmpty();
      assertThat(store.write("key", VALUE)).isFalse();
    }
  }

  @Test
  void aWriteThatCannotSucceedLeavesNothing() throws IOException {
    assertThat(store.write("huge", new byte[LIMIT])).isFalse();
    Files.createDirectories(file("key").resolve("in the way"));
    assertThat(store.write("key", VALUE)).isFalse();
    assertThat(root.resolve("things/kiln-partial")).isEmptyDirectory();
    Path notAFolder = Files.writeString(root.resolve("file"), "");
    assertThat(new Store(notAFolder, "things", 1, LIMIT).write("key", VALUE)).isFalse();
  }

  @Test
  void staysWithinItsLimitAndKeepsWhatIsUsed() throws IOException {
    var random = new Random(3);
    store.write("favourite", VALUE);
    for (int i = 0; i < 300; i++) {
      // A new instance each time, as a run of short-lived processes would have.
      new Store(root, "things", 1, LIMIT).write("k" + i, new byte[random.nextInt(20_000)]);
      Files.setLastModifiedTime(file("k" + i), FileTime.fromMillis(1000L * (i + 1)));
      Files.setLastModifiedTime(file("favourite"), FileTime.fromMillis(0));
      assertThat(store.read("favourite")).isPresent();
      assertThat(store.list().stream().mapToLong(Store.Entry::bytes).sum()).isLessThan(LIMIT);
    }
    assertThat(store.read("k0")).isEmpty();
    assertThat(store.read("k295")).isPresent();
  }

  @Test
  void sweepsAbandonedPartialFilesButNotLiveOnes() throws IOException {
    store.write("key", VALUE);
    Path live = Files.write(root.resolve("things/kiln-partial/0123456789abcdef.partial"), VALUE);
    Path abandoned = Files.write(live.resolveSibling("fedcba9876543210.partial"), VALUE);
    Files.setLastModifiedTime(abandoned, FileTime.fromMillis(1000));
    store.write("key", VALUE);
    assertThat(abandoned).doesNotExist();
    assertThat(live).exists();
  }

  @Test
  void clearSparesOtherFiles() throws IOException {
    store.write("key", VALUE);
    Path notes = Files.write(root.resolve("things/notes.kiln"), VALUE);
    Path photos = Files.createDirectory(root.resolve("photos"));
    Path lookalike = Files.write(photos.resolve(EntryFormat.fileName("key")), VALUE);
    assertThat(Store.all(root)).singleElement().satisfies(s -> assertThat(s.clear()).hasSize(1));
    assertThat(store.list()).isEmpty();
    assertThat(notes).exists();
    assertThat(lookalike).exists();
  }

  @Test
  void findsThePlatformsCacheFolder() {
    assertThat(locate("Linux", Map.of())).isEqualTo("/home/me/.cache/kiln");
    assertThat(locate("Linux", Map.of("XDG_CACHE_HOME", "/x"))).isEqualTo("/x/kiln");
    assertThat(locate("Linux", Map.of("XDG_CACHE_HOME", "x"))).isEqualTo("/home/me/.cache/kiln");
    assertThat(locate("Linux", Map.of("KILN_CACHE_DIR", "/k", "HOME", "/h"))).isEqualTo("/k");
    assertThat(locate("Mac OS X", Map.of("HOME", "/h"))).isEqualTo("/h/Library/Caches/kiln");
    assertThat(locate("Windows 11", Map.of("LOCALAPPDATA", "/l"))).isEqualTo("/l/kiln");
  }

  private static String locate(String system, Map<String, String> environment) {
    var properties = new Properties();
    properties.putAll(Map.of("os.name", system, "user.home", "/home/me"));
    return CacheFolder.locate(properties, environment).toString();
  }
}
