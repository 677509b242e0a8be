package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The logs have each driver's form; {@code @} stands for the line in the text as sent. */
@Tag("once")
class BuildLogTest {
  @TempDir Path root;

  private static String explain(Expansion expansion, String log) {
    String text = expansion.text();
    long line = text.substring(0, text.indexOf("nope") + 1).lines().count();
    return expansion.explain(log.replace("@", Long.toString(line)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        error: a.h:2:11 <Spelling=a.h:1:1>: bad
        error: a.h:2:11: bad
        Device pthread-haswell failed to build the program
        """,
        "error: /home/me/.cache/pocl/kcache/tempfile_a1B2c3.cl:@:11: bad\n",
        """
        Compilation started
        a.h:2:11: error: bad
            2 |   x nope;
              |  ~  ^~~~
              |     hope
        Compilation failed
        """,
        "20:@:11: error: bad\n",
        "a.h:2:11: error: bad\nError executing LLVM compilation action.\n",
        "input.cl:@:11: error: bad\nx nope;\n  ^\n",
        "<kernel>:@:11: error: bad\n   x nope;\n     ^\n1 error generated.\n\0",
      })
  void allDriversReadAlike(String log) throws IOException {
    Path header = Files.writeString(root.resolve("a.h"), "// one\n\t/* é */ nope;\n");
    String main = "#if V\n#define H <a.h>\n#else\n#define H <b.h>\n#endif\n#include H";
    Expansion expansion = Source.of(main).includeFolder(root).define("N", 1).expand();
    assertThat(explain(expansion, log))
        .isEqualTo(header + ":2:11: error: bad\n\t/* é */ nope;\n\t        ^");
  }

  @Test
  void aFileNamedLikeTheDriversTextIsToldApart() {
    Expansion expansion = Source.of("input.cl", "a\nnope\nc\nd\ne\nf").define("N", 1).expand();
    assertThat(expansion.text()).contains("#line 1 \"./input.cl\"");
    assertThat(explain(expansion, "input.cl:@:1: error: bad"))
        .isEqualTo(explain(expansion, "./input.cl:2:1: error: bad"))
        .isEqualTo("input.cl:2:1: error: bad\nnope\n^");
  }

  @Test
  void headersOfOneNameAreToldApart() throws IOException {
    Files.writeString(root.resolve("a.h"), "#include \"sub/a.h\"");
    Path inner = Files.createDirectory(root.resolve("sub")).resolve("a.h");
    Files.writeString(inner, "nope");
    Expansion expansion = Source.file(root.resolve("a.h")).expand();
    assertThat(expansion.text()).contains("#line 1 \"1/a.h\"\nnope");
    assertThat(expansion.explain("1/a.h:1:1: error: bad")).startsWith(inner + ":1:1: error");
  }

  @Test
  void followsTheUsersOwnLineDirective() {
    Expansion expansion = Source.of("a\n#line 40 \"gen/a.py\"\nb\nnope").expand();
    assertThat(explain(expansion, "<kernel>:@:1: warning: odd"))
        .isEqualTo(explain(expansion, "warning: a.py:41:1: odd"))
        .isEqualTo("gen/a.py:41:1: warning: odd\nnope\n^");
  }

  @Test
  void dropsNoiseAndKeepsWhatItDoesNotKnow() {
    Expansion expansion = Source.of("k").expand();
    String noise =
        """
        (): Warning: Function k is a kernel, so overriding noinline attribute. The function may be \
        inlined when called.
        Linking done
        Options used by backend compiler:\s
        remark: <unknown>:0:0: 7 instructions in function
        Kernel "k" was not vectorized
        Done.
        """;
    String foreign = "opencl-c.h:9:1: note: here\nint f();\n^\nCannot find symbol g";
    assertThat(expansion.explain(noise)).isEmpty();
    assertThat(expansion.explain(noise + foreign)).isEqualTo(foreign);
  }
}
