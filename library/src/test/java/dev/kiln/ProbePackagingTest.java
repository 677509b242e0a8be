package dev.kiln;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The child process finds Kiln's classes however an application is put together. */
@Tag("once")
class ProbePackagingTest {
  private static final String FLAG = "--enable-native-access=ALL-UNNAMED";
  private static final String MAIN = DevicePrinter.class.getName();
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
  private static StubDriver bad;
  private static StubDriver fine;

  @BeforeAll
  static void compile() throws IOException {
    bad = StubDriver.named("Bad", "ON_LOAD=CRASH");
    fine = StubDriver.named("Fine");
  }

  @Test
  void fromARelocatedJarInAnAwkwardFolder() throws Exception {
    Path jar = jar(text -> text.replace("dev/kiln", "app/shad").replace("dev.kiln", "app.shad"));

    assertProtected(JAVA, FLAG, "-cp", jar, "app.shad.DevicePrinter");
  }

  @Test
  void fromTheModulePath() throws Exception {
    assertProtected(
        JAVA, "--enable-native-access=dev.kiln", "-p", jar(text -> text), "-m", "dev.kiln/" + MAIN);
  }

  @Test
  void fromALinkedRuntime() throws Exception {
    Path image = TestDriver.scratch().resolve("image");
    String[] arguments = {
      "-p", jar(text -> text).toString(), "--add-modules", "dev.kiln", "--output", image.toString()
    };
    assertThat(ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, arguments))
        .isZero();

    assertProtected(
        image.resolve("bin/java"), "--enable-native-access=dev.kiln", "-m", "dev.kiln/" + MAIN);
  }

  /** Loads Kiln from a folder within a jar, as the launchers of executable jars do. */
  public static final class Launcher {
    private Launcher() {}

    public static void main(String[] arguments) throws Exception {
      URL[] inside = {URI.create("jar:" + Path.of(arguments[0]).toUri() + "!/").toURL()};
      new URLClassLoader(inside, ClassLoader.getPlatformClassLoader())
          .loadClass("dev.kiln.DevicePrinter")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[] {arguments[1]});
    }
  }

  @Test
  void fromAPlaceThatOnlyAClassLoaderKnows() throws Exception {
    Path temporary = TestDriver.scratch();
    assertProtected(
        JAVA,
        FLAG,
        "-Djava.io.tmpdir=" + temporary,
        "-cp",
        location(Launcher.class),
        Launcher.class.getName(),
        jar(text -> text));
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void theChildInheritsNoJvmOptions() throws IOException {
    Path logs = TestDriver.scratch();
    String logEachJvm = "'-Xlog:gc:file=" + logs + "/%p.log'";
    Machine.with(fine).env("JAVA_TOOL_OPTIONS", logEachJvm).run("list");

    assertThat(logs.toFile().list()).hasSize(1);
  }

  @Test
  void withoutAChildTheDriversAreUsedUntried() throws IOException {
    Path home = TestDriver.scratch();
    for (String part : List.of("lib", "conf")) {
      Files.createSymbolicLink(home.resolve(part), Path.of(System.getProperty("java.home"), part));
    }
    var machine = Machine.with(fine);
    machine.jvm().option("-Djava.home=" + home);

    assertThat(machine.run("list", "diagnose"))
        .contains("devices [Fine]", "no child process can be started", "UNTRIED " + fine);
  }

  private static void assertProtected(Object... command) throws Exception {
    ProcessBuilder builder = Machine.with(bad, fine).jvm().builder();
    builder.command(
        Stream.concat(Stream.of(command), Stream.of("list")).map(String::valueOf).toList());

    assertThat(String.join("\n", builder.start().inputReader().lines().toList()))
        .contains("devices [Fine]", "it crashed while loading")
        .doesNotContain("WARNING");
  }

  /** The library and the printer in one jar. A rename that keeps lengths keeps classes valid. */
  private static Path jar(UnaryOperator<String> rename) throws Exception {
    Path jar = Files.createDirectory(TestDriver.scratch().resolve("a b%20#")).resolve("app.jar");
    Path library = location(Devices.class);
    Path tests = location(DevicePrinter.class);
    try (var out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(library)) {
      Path printer = tests.resolve(MAIN.replace('.', File.separatorChar) + ".class");
      for (Path file : Stream.concat(files, Stream.of(printer)).toList()) {
        if (Files.isRegularFile(file)) {
          Path root = file.equals(printer) ? tests : library;
          out.putNextEntry(new JarEntry(rename.apply(root.relativize(file).toString())));
          out.write(rename.apply(Files.readString(file, ISO_8859_1)).getBytes(ISO_8859_1));
        }
      }
    }
    return jar;
  }

  private static Path location(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
