package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.internal.store.Store;
import java.io.IOException;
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

  /** Builds and runs a program, prints its origin and result, and exits at once unless told. */
  static final class Child {
    public static void main(String[] arguments) throws InterruptedException {
      Context context = Context.open(Drivers.device());
      Program program = context.build(ProgramTest.answering(5));
      System.out.println(program.origin() + " " + ProgramTest.answer(program));
      if (arguments.length > 0) {
        awaitBinary(Store.root());
      }
      System.exit(0);
    }
  }

  private static void awaitBinary(Path root) throws InterruptedException {
    // No deadline of the product's: the helper gets only the time that nobody else wants.
    for (int i = 0; i < 6000 && DiskSlot.store(root, DiskSlot.BINARIES).list().isEmpty(); i++) {
      Thread.sleep(100);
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

  private static String output(ChildJvm child, String... arguments) {
    ChildJvm.Result result = child.run(arguments);
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output().strip();
  }

  @Test
  void shortProcess_storesACheapBinaryUnasked() {
    assertThat(output(child("oclgrind", "auto"))).isEqualTo("COMPILED 5");
    assertThat(output(child("oclgrind", "auto"))).isEqualTo("DISK 5");
  }

  @Test
  void shortProcesses_onPocl_leaveARepeatedProgramToTheHelper() throws InterruptedException {
    assertThat(output(child("pocl", "auto"))).isEqualTo("COMPILED 5");
    assertThat(Cache.in(root).entries())
        .extracting(Cache.Entry::kind)
        .containsOnly(DiskSlot.PENDING);
    assertThat(output(child("pocl", "auto"))).isEqualTo("COMPILED 5");
    awaitBinary(root);
    assertThat(output(child("pocl", "auto"))).isEqualTo("DISK 5");
    assertThat(Cache.in(root).entries()).hasSize(1);
  }

  @Test
  void longProcess_onPocl_getsWhatItKeepsOpenStored() {
    ChildJvm child = child("pocl", "auto").option("-Dkiln.store.delay=500");
    assertThat(output(child, "stay")).isEqualTo("COMPILED 5");
    assertThat(output(child)).isEqualTo("DISK 5");
  }

  @Test
  void binaryThatTheDriverRefuses_isReplaced() {
    output(child("pocl", "now"));
    Store store = DiskSlot.store(root, DiskSlot.BINARIES);
    String key = store.list().getFirst().key().orElseThrow();
    ProgramEntry entry = ProgramEntry.decode(store.read(key).orElseThrow());
    store.write(key, entry.withCode(new byte[4096]).encode());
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

  @Test
  void helper_whoseDriverHangs_ends() throws IOException {
    var hung = StubDriver.named("Hung", "ON_CONTEXT=HANG");
    DiskSlot.store(root, DiskSlot.PENDING).write("a program", new byte[] {1});
    ChildJvm helper =
        ChildJvm.of(StoreHelper.class)
            .option("-Dkiln.store.lifetime=1500")
            .drivers(hung)
            .env("KILN_PROBE_TIMEOUT", "3600")
            .env("KILN_CACHE_DIR", root.toString());
    assertThat(helper.run()).isEqualTo(new ChildJvm.Result(1, ""));
  }
}
