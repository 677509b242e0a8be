package dev.kiln.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("once")
class StoreProcessesTest {
  private static final int KEYS = 40;
  private static final int LIMIT = 2 << 20;

  @TempDir Path root;

  private static byte[] value(int key) {
    byte[] value = new byte[100_000 + key];
    Arrays.fill(value, (byte) key);
    return value;
  }

  /** Writes until it is killed or a write fails. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      var store = new Store(Path.of(arguments[0]), "things", 1, LIMIT);
      for (int i = 0; store.write("k" + (i % KEYS), value(i % KEYS)); i++) {
        if (i == KEYS) {
          System.out.println("under way");
        }
      }
      System.out.println("refused");
    }
  }

  private Process startWriter(String... prefix) throws IOException {
    var command = new ArrayList<>(List.of(prefix));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:-UsePerfData", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Writer.class.getName(), root.toString()));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  @Test
  void writersThatRaceAndAreKilledNeverLeaveADamagedEntry() throws Exception {
    var store = new Store(root, "things", 1, LIMIT);
    var random = new Random(5);
    for (int round = 0; round < 2; round++) {
      List<Process> writers = List.of(startWriter(), startWriter(), startWriter());
      try {
        for (Process writer : writers) {
          assertThat(writer.inputReader().readLine()).isEqualTo("under way");
        }
        for (Process writer : writers) {
          for (int i = random.nextInt(200); i > 0; i--) {
            int key = i % KEYS;
            store.read("k" + key).ifPresent(read -> assertThat(read).isEqualTo(value(key)));
          }
          assertThat(writer.isAlive()).isTrue();
          writer.destroyForcibly().waitFor();
        }
      } finally {
        writers.forEach(Process::destroyForcibly);
      }
      assertThat(store.list()).isNotEmpty().hasSizeLessThan(KEYS);
      assertThat(store.verify()).isEmpty();
    }
    store.clear();
    assertThat(root.resolve("things/kiln-partial")).isEmptyDirectory();
  }

  /** A limit on file size fails a write halfway, as a full disk does. */
  @Test
  void aWriteThatRunsOutOfRoomKeepsTheOldEntry() throws Exception {
    var store = new Store(root, "things", 1, LIMIT);
    store.write("k0", new byte[] {7});
    Process writer = startWriter("sh", "-c", "ulimit -f 16 && exec \"$@\"", "sh");
    try {
      assertThat(writer.inputReader().readLine()).isEqualTo("refused");
    } finally {
      writer.destroyForcibly().waitFor();
    }
    assertThat(store.read("k0")).hasValue(new byte[] {7});
    assertThat(root.resolve("things/kiln-partial")).isEmptyDirectory();
  }
}
