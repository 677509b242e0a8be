package dev.kiln.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;

/** Runs the Java blocks of docs/spark.md. Each must print what its comments say. */
class SparkPageTest {
  private static final List<String> IMPORTS =
      List.of(
          "dev.kiln.*",
          "dev.kiln.ops.*",
          "dev.kiln.source.*",
          "dev.kiln.spark.*",
          "org.apache.spark.sql.*",
          "static org.apache.spark.sql.functions.*",
          "static org.apache.spark.sql.types.DataTypes.*");

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(found -> found.group(1)).toList();
  }

  @Test
  void examplesPrintWhatTheySay() throws Exception {
    Sessions.local();
    List<String> blocks =
        matches("(?s)```java\n(.*?)```", Files.readString(Path.of("../docs/spark.md")));
    assertThat(blocks).isNotEmpty();
    PrintStream real = System.out;
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      shell.addToClasspath(System.getProperty("java.class.path"));
      IMPORTS.forEach(name -> shell.eval("import " + name + ";"));
      for (String block : blocks) {
        var output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        SnippetEvent run =
            shell.eval("{ var spark = SparkSession.active();" + block + "}").getFirst();
        assertThat(shell.diagnostics(run.snippet()).map(problem -> problem.getMessage(Locale.ROOT)))
            .as(block)
            .isEmpty();
        assertThat((Throwable) run.exception()).as(block).isNull();
        assertThat(output.toString(UTF_8).lines()).isEqualTo(matches("// prints (.*)", block));
      }
    } finally {
      System.setOut(real);
    }
  }
}
