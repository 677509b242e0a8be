package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.internal.device.DriverIdentity;
import dev.kiln.internal.program.BuildRequest;
import dev.kiln.internal.program.DiskSlot;
import dev.kiln.internal.program.ProgramEntry;
import dev.kiln.internal.store.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The disk cache as whole processes meet it. */
@Tag("once")
class CacheProcessesTest {
  private Path root;

  @BeforeEach
  void makeCache() throws IOException {
    root = TestDriver.scratch();
  }

  /** Builds and runs a program, prints its origin and result, and exits at once. */
  static final class Child {
    public static void main(String[] arguments) {
      Context context = Context.open(Drivers.device());
      Program program = context.build(ProgramTest.answering(5));
      System.out.println(program.origin() + " " + ProgramTest.answer(program));
      System.exit(0);
    }
  }

  private ChildJvm child(String driver, String policy) {
    return ChildJvm.of(Child.class)
        .option("-XX:TieredStopAtLevel=1")
        .drivers(driver.equals("pocl") ? TestDriver.pocl() : TestDriver.OCLGRIND)
        .env("KILN_TEST_DRIVER", driver)
        .env("KILN_PROBE", "off") // Its verdicts would be entries too.
        .env("KILN_CACHE_DIR", root.toString())
        .env("KILN_CACHE_STORE", policy);
  }

  private static String output(ChildJvm child) {
    ChildJvm.Result result = child.run();
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output().strip();
  }

  @Test
  void shortProcess_storesACheapBinaryUnasked() {
    assertThat(output(child("oclgrind", "auto"))).isEqualTo("COMPILED 5");
    assertThat(output(child("oclgrind", "auto"))).isEqualTo("DISK 5");
  }

  @Test
  void onPocl_aProgramIsStoredWhenWantedAgain_andNoProcessOutlivesItsOwn() {
    for (String policy : new String[] {"auto", "no-helper"}) {
      assertThat(output(child("pocl", policy))).isEqualTo("COMPILED 5");
    }
    assertThat(ProcessHandle.allProcesses()).noneMatch(this::usesThisCache);
    assertThat(output(child("pocl", "auto"))).isEqualTo("DISK 5");
  }

  private boolean usesThisCache(ProcessHandle process) {
    try {
      Path environment = Path.of("/proc/" + process.pid() + "/environ");
      return Files.readString(environment, StandardCharsets.ISO_8859_1).contains(root.toString());
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  @Test
  void binaryThatTheDriverRefuses_isReplaced() {
    output(child("pocl", "now"));
    Store store = DiskSlot.store(root);
    String key = store.list().getFirst().key().orElseThrow();
    ProgramEntry entry = ProgramEntry.decode(store.read(key).orElseThrow());
    BuildRequest junk = entry.request().with(new byte[4096], entry.request().options());
    store.write(key, new ProgramEntry(junk, entry.rawLog(), entry.signatures()).encode());
    assertThat(output(child("pocl", "now"))).isEqualTo("COMPILED 5");
    assertThat(output(child("pocl", "now"))).isEqualTo("DISK 5");
  }

  @Test
  void optionsFromTheEnvironment_areNeverServedStale() throws IOException {
    output(child("oclgrind", "auto"));
    assertThat(output(child("oclgrind", "auto").env("OCLGRIND_BUILD_OPTIONS", "-DOTHER")))
        .isEqualTo("COMPILED 5");
    Path header = Files.writeString(root.resolve("forced.h"), "\n");
    assertThat(new DriverIdentity(Map.of("POCL_EXTRA_BUILD_FLAGS", "-w -include " + header)))
        .matches(identity -> !identity.isTracked());
  }
}
