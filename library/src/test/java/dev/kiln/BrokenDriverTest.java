package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class BrokenDriverTest {
  @Test
  void theHealthyDriversWorkAndTheBadOneIsNeverLoadedOrTriedAgain() throws IOException {
    var bad = StubDriver.named("Bad", "ON_LOAD=CRASH");
    var machine = Machine.with(bad, TestDriver.pocl(), TestDriver.OCLGRIND);

    String first = machine.run("list", "run");
    List<Long> loads = bad.processes("load");
    String second = machine.run("list", "run");

    assertThat(List.of(first, second))
        .allSatisfy(output ->
            assertThat(output)
                .contains("Portable Computing Language ran", "Oclgrind ran")
                .contains(bad + " is left out: it crashed while loading"));
    assertThat(loads).isNotEmpty().doesNotContain(Machine.pid(first));
    assertThat(bad.processes("load")).isEqualTo(loads);
  }

  @Test
  void diagnosisNamesEveryStateWithItsCure() throws IOException {
    var ok = StubDriver.named("Fine", "ON_LOAD=CHATTER");
    var empty = StubDriver.named("Empty", "DEVICES=0");
    var aborts = StubDriver.named("Aborts", "ON_LIST=abort()");
    var exits = StubDriver.named("Exits", "ON_CONTEXT=exit(0)");
    var wrong = StubDriver.named("Wrong", "COMPILER");
    var refuses = StubDriver.named("Refuses", "ON_CONTEXT=*status=-6");

    String output =
        Machine.with(ok, empty, aborts, exits, wrong, refuses, "libgone.so", "libm.so.6")
            .run("diagnose");

    assertThat(output)
        .contains("OK " + ok + " |  | \n")
        .contains("EMPTY " + empty)
        .contains("CRASHED " + aborts + " | it crashed while listing devices | Update")
        .contains("CRASHED " + exits + " | it crashed while opening Exits")
        .contains("WRONG " + wrong + " | it gave 1000 for 31000 in the self-test on Wrong")
        .contains("WRONG " + refuses, "CL_OUT_OF_HOST_MEMORY")
        .contains("MISSING libgone.so | libgone.so: cannot open shared object file", "6.icd.")
        .contains("MISSING libm.so.6 | it is not an OpenCL driver")
        .doesNotContain("chatter", "Problem");
    assertThat(ok.processes("load")).doesNotContain(Machine.pid(output));
  }

  @Test
  void aHungDriverIsKilledAndTriedAgainWithAnotherLimit() throws IOException {
    var hung = StubDriver.named("Hung", "ON_LOAD=HANG");
    var machine = Machine.with(hung, StubDriver.named("Fine")).env("KILN_PROBE_TIMEOUT", 2);

    assertThat(machine.run("list")).contains("devices [Fine]", "no answer for 2 s while loading");
    List<Long> loads = hung.processes("load");
    assertThat(loads).noneMatch(BrokenDriverTest::isRunning);
    machine.run("list");
    assertThat(hung.processes("load")).isEqualTo(loads);

    assertThat(machine.env("KILN_PROBE_TIMEOUT", 2.1).run("list")).contains("for 2.1 s");
  }

  @Test
  void ofTwoThatCrashOnlyTogetherTheGpuStays() throws IOException {
    var first = StubDriver.named("First", "ON_LOAD=CLASH");
    var gpu = StubDriver.named("Gpu", "ON_LOAD=CLASH", "TYPE=4");
    var machine = Machine.with(first, gpu, StubDriver.named("Other"));

    assertThat(machine.run("list"))
        .contains("devices [Gpu, Other]")
        .contains(first + " is left out: it works alone, but not beside " + gpu);
    List<Long> loads = first.processes("load");
    assertThat(machine.run("list")).contains("devices [Gpu, Other]");
    assertThat(first.processes("load")).isEqualTo(loads);
  }

  @Test
  void aVerdictFollowsTheFileBehindABareName() throws IOException {
    Path folder = TestDriver.scratch();
    Path real = folder.resolve("libbare.so.1.0");
    Files.createSymbolicLink(folder.resolve("libbare.so.1"), real);
    var machine = Machine.with("libbare.so.1").env("LD_LIBRARY_PATH", folder);

    Files.copy(StubDriver.named("Bare").library(), real);
    assertThat(machine.run("list")).contains("devices [Bare]");
    Path broken = StubDriver.named("Bare", "ON_LOAD=CRASH").library();
    Files.copy(broken, real, StandardCopyOption.REPLACE_EXISTING);
    assertThat(machine.run("list")).contains("devices []", "crashed");
    Files.copy(StubDriver.named("Mended").library(), real, StandardCopyOption.REPLACE_EXISTING);
    assertThat(machine.run("list")).contains("devices [Mended]");
  }

  @Test
  void aPassIsRememberedUntilADriverVariableChanges() throws IOException {
    var driver = StubDriver.named("Fine", "ON_LIST=if (getenv(\"RUSTICL_ENABLE\")) CRASH");
    var machine = Machine.with(driver);

    machine.run("list");
    assertThat(driver.processes("context")).hasSize(1);
    assertThat(machine.env("UNRELATED", 1).run("list")).contains("devices [Fine]");
    assertThat(driver.processes("context")).hasSize(1);
    assertThat(machine.env("RUSTICL_ENABLE", "x").run("list")).contains("devices []", "crashed");
  }

  @Test
  void aDeviceThatAppearsLaterIsTestedBeforeUse() throws IOException {
    Path gate = TestDriver.scratch().resolve("plugged-in");
    var machine = Machine.with(StubDriver.named("Late", "COMPILER", "GATE=\"" + gate + "\""));

    assertThat(machine.run("list")).contains("platform Late has no device");
    Files.createFile(gate);
    assertThat(machine.run("list")).contains("devices []", "in the self-test on Late");
  }

  @Test
  void besideAGpu_anotherDeviceIsTestedAtItsFirstUse_andNeverOpenedHereIfItCrashes()
      throws IOException {
    var bad = StubDriver.named("Bad", "ON_CONTEXT=CRASH");
    var fine = StubDriver.named("Fine");
    var machine = Machine.with(bad, fine, StubDriver.named("Gpu", "TYPE=4"));

    assertThat(machine.run("list")).contains("Bad", "Fine", "Gpu").doesNotContain("left out");
    assertThat(bad.processes("context")).isEmpty();
    String opened = machine.run("open");
    assertThat(opened).contains("Fine opened", "Gpu opened", "Bad is unsafe", "while opening Bad");
    assertThat(bad.processes("context")).isNotEmpty().doesNotContain(Machine.pid(opened));
    assertThat(machine.run("list")).contains("devices [Fine, Gpu]", bad + " is left out");
  }

  @Test
  void aDiagnosisReadmitsADriverThatWasCuredFromOutside() throws IOException {
    Path cure = TestDriver.scratch().resolve("firmware");
    var machine =
        Machine.with(StubDriver.named("Cured", "ON_LOAD=if (access(\"" + cure + "\", 0)) CRASH"));

    assertThat(machine.run("list")).contains("devices []");
    Files.createFile(cure);
    assertThat(machine.run("list", "diagnose")).contains("devices []", "OK ");
    assertThat(machine.run("list")).contains("devices [Cured]");
  }

  @Test
  void aDriverThatTouchesStandardInputDoesNotWaitForIt() throws IOException {
    var driver = StubDriver.named("Reads", "ON_LOAD=getchar()");

    assertThat(Machine.with(driver).run("diagnose")).contains("OK " + driver);
  }

  @Test
  void aCrashLeavesNoFiles() throws Exception {
    Path folder = TestDriver.scratch();
    ProcessBuilder builder =
        Machine.with(
                StubDriver.named("Crashes", "ON_LOAD=CRASH"),
                StubDriver.named("Aborts", "ON_LOAD=abort()"))
            .jvm()
            .builder("list");
    builder.command().addAll(0, List.of("sh", "-c", "ulimit -c $(ulimit -Hc); exec \"$@\"", "sh"));
    Process process = builder.directory(folder.toFile()).start();

    assertThat(process.inputReader().lines()).contains("devices []");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aHungChildDiesWithItsParent() throws Exception {
    var hung = StubDriver.named("Hung", "ON_LOAD=HANG");
    Process parent =
        Machine.with(hung).env("KILN_PROBE_TIMEOUT", 600).jvm().builder("list").start();
    try {
      while (hung.processes("load").isEmpty()) {
        assertThat(parent.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
      }
    } finally {
      parent.destroyForcibly().waitFor();
    }
    long child = hung.processes("load").getFirst();
    for (int i = 0; i < 1000 && isRunning(child); i++) {
      Thread.sleep(20);
    }
    assertThat(isRunning(child)).isFalse();
  }

  /** An orphan stays a zombie where nothing reaps it, as in many containers. */
  private static boolean isRunning(long pid) {
    try {
      return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }

  @Test
  void aCacheThatCannotBeWrittenStillGivesTheHealthyDrivers() throws IOException {
    var machine = Machine.with(StubDriver.named("Bad", "ON_LOAD=CRASH"), StubDriver.named("Fine"));
    machine.env("KILN_CACHE_DIR", Files.createFile(machine.cache().resolve("file")));

    assertThat(machine.run("list")).contains("devices [Fine]");
  }

  @Test
  void aLibraryThatIsNoLoaderIsTriedAsAWhole() throws IOException {
    var bad = StubDriver.named("Bad", "ON_LOAD=CRASH");

    assertThat(Machine.with().env("KILN_OPENCL_LOADER", bad).run("list"))
        .contains("devices []", bad + " is left out: it crashed");
  }

  @Test
  void diagnosisCoversTheLoaderAndTheFlag() throws Exception {
    var machine = Machine.with(StubDriver.named("Fine")).env("KILN_OPENCL_LOADER", "libnone.so");
    assertThat(machine.run("diagnose")).contains("OK ", "looked for libnone.so", "ocl-icd");

    for (String mode : List.of("warn", "deny")) {
      ProcessBuilder builder =
          Machine.with(StubDriver.named("Fine")).jvm().builder("list", "diagnose");
      builder.command().set(1, "--illegal-native-access=" + mode);
      assertThat(String.join("\n", builder.start().inputReader().lines().toList()))
          .contains("Start Java with --enable-native-access=ALL-UNNAMED")
          .contains(mode.equals("deny") ? "native access is denied" : "devices [Fine]");
    }
  }
}
