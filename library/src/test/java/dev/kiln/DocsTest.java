package dev.kiln;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Compiles and runs each Java block of the docs as the body of a method. A comment {@code // prints
 * X} must match a line of its output. Blocks that need other modules are run by the tests of Spark,
 * media and the examples. The tutorial's blocks make one program.
 */
@Tag("once")
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\n(.*?)^```$");
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern EXPORT = Pattern.compile("exports (\\S+);");

  private static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @TestFactory
  List<DynamicTest> examplesRun() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      List<MatchResult> blocks =
          Stream.of("spark.md", "media.md", "imaging.md").anyMatch(page::endsWith)
              ? List.of()
              : BLOCK.matcher(Files.readString(page)).results().toList();
      if (page.endsWith("tutorial.md")) {
        tests.add(DynamicTest.dynamicTest("tutorial.md", () -> run(tutorial(blocks))));
        continue;
      }
      for (MatchResult block : blocks) {
        tests.add(
            DynamicTest.dynamicTest(
                page.getFileName() + " " + (blocks.indexOf(block) + 1),
                () -> run(program(block.group(1)))));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    for (Path page : pages()) {
      String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      for (MatchResult link : LINK.matcher(prose).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), page).exists();
        if (link.group(2) != null) {
          assertThat(
                  Files.readAllLines(target).stream()
                      .filter(line -> line.startsWith("#"))
                      .map(DocsTest::anchor))
              .as("%s in %s", link.group(), page)
              .contains(link.group(2));
        }
      }
    }
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^a-z0-9 _-]", "").replace(' ', '-');
  }

  /** The first block is a whole program, and the reader adds the others to its last method. */
  private static String tutorial(List<MatchResult> blocks) {
    String first = blocks.getFirst().group(1);
    return blocks.stream()
        .skip(1)
        .map(block -> block.group(1))
        .collect(Collectors.joining("", first.substring(0, first.lastIndexOf('}')), "}"));
  }

  private static String program(String block) throws IOException {
    String imports =
        EXPORT
            .matcher(Files.readString(Path.of("src/main/java/module-info.java")))
            .results()
            .map(export -> "import " + export.group(1) + ".*;")
            .collect(Collectors.joining());
    return "import static java.lang.foreign.ValueLayout.*;%s void main() throws Exception {%s}"
        .formatted(imports, block);
  }

  private static void run(String program) throws Throwable {
    Path folder = TestDriver.scratch();
    Path source = Files.writeString(folder.resolve("Example.java"), program);
    var output = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                output,
                output,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status).as(output.toString(UTF_8)).isZero();

    PrintStream real = System.out;
    System.setOut(new PrintStream(output, true, UTF_8));
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, DocsTest.class.getClassLoader())) {
      Class<?> example = loader.loadClass("Example");
      Constructor<?> constructor = example.getDeclaredConstructor();
      Method main = example.getDeclaredMethod("main");
      AccessibleObject.setAccessible(new AccessibleObject[] {constructor, main}, true);
      main.invoke(constructor.newInstance());
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      System.setOut(real);
    }
    PRINTS
        .matcher(program)
        .results()
        .forEach(
            line -> assertThat(output.toString(UTF_8).lines()).contains(line.group(1).strip()));
  }
}
