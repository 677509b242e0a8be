package dev.kiln.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("once")
class SourceTest {
  @TempDir Path root;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  @Test
  void seesAnEditThatKeepsSizeAndTimeInYoungAndSettledFiles() throws Exception {
    Path header = write("a.h", "int v0;");
    FileTime time = Files.getLastModifiedTime(header);
    Source source = Source.file(write("main.cl", "#include \"a.h\""));
    for (int i = 1; i < 10; i++) {
      if (i == 9) {
        Thread.sleep(2600); // from here on the file's status alone vouches for it
      }
      assertThat(source.expand().text()).contains("v" + (i - 1)).isSameAs(source.expand().text());
      Files.setLastModifiedTime(write("a.h", "int v" + i + ";"), time);
      assertThat(source.expand().text()).contains("v" + i);
    }
  }

  @Test
  void seesHeadersComeAndGo() throws IOException {
    write("late/a.h", "late");
    Source source =
        Source.of("#include <a.h>\n#if __has_include(<b.h>)\n#include <b.h>\n#endif")
            .includeFolder(root.resolve("early"))
            .includeFolder(root.resolve("late"));
    assertThat(source.expand().text()).contains("late");
    Path early = write("early/a.h", "early");
    Path optional = write("late/b.h", "optional");
    assertThat(source.expand().text()).contains("early", "optional").doesNotContain("late");
    assertThat(source.expand().files()).containsExactly(early, optional);
    Files.delete(early);
    assertThat(source.expand().text()).contains("late");
  }

  @Test
  void snapshotNeedsNoFiles() throws IOException {
    Path header = write("a.h", "frozen");
    Path main = write("main.cl", "#include \"a.h\"");
    String digest = Source.file(main).expand().digest();
    Source snapshot = Source.file(main).snapshot();
    Files.delete(header);
    Files.delete(main);
    assertThat(snapshot.expand().digest()).isEqualTo(digest);
    assertThat(snapshot.define("N", 2).expand().text()).contains("frozen", "#define N 2");
  }

  @Test
  void textIsTheSameWhereverAndHoweverATreeIsSaved() throws Exception {
    write("one/a.h", "int a;\nint b;\n");
    write("two words/a.h", "\uFEFFint a;\r\nint b;");
    Expansion one = Source.file(write("one/k.cl", "#include \"a.h\"\nk\n")).expand();
    Expansion two = Source.file(write("two words/k.cl", "\uFEFF#include \"a.h\"\rk\r")).expand();
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(one.text().getBytes(UTF_8));
    assertThat(two.digest()).isEqualTo(one.digest()).isEqualTo(HexFormat.of().formatHex(hash));
  }

  @Test
  void acceptsStrayBytesInCommentsButNotUtf16() throws IOException {
    Path file = Files.writeString(root.resolve("k.cl"), "/* é*/ int a; // Ã\nint b;", ISO_8859_1);
    assertThat(Source.file(file).expand().text()).contains("*/ int a;", "\nint b;");
    Files.writeString(file, "int a;", UTF_16);
    assertThatThrownBy(Source.file(file)::expand).hasMessageContaining("save it as UTF-8");
  }

  @Test
  void whatCannotBeTrackedIsNotCacheable() {
    for (String text : List.of("__DATE__", "#define T __TIME__", "#include <opencl-c.h>")) {
      assertThat(Source.of(text).expand().cacheable()).as(text).isFalse();
    }
    Source plain = Source.of("// __DATE__\n#ifdef HOST\n#include <stdint.h>\n#endif");
    assertThat(plain.options(BuildOptions.parse("-cl-nv-verbose")).expand().cacheable()).isTrue();
    assertThat(plain.options(BuildOptions.parse("-fplugin=a.so")).expand().cacheable()).isFalse();
    assertThat(plain.define("WHEN", "__TIMESTAMP__").expand().cacheable()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a;#include "no.h"   | k.cl:2: cannot find the header 'no.h'; no include folder was given
          a;#include NAME     | k.cl:2: expected "FILE" or <FILE> to include, but found 'NAME'
          a;/* b;c            | k.cl:2: this comment is never closed
          a;#ifdef A;b        | k.cl:2: #ifdef has no #endif
          a;b;#else           | k.cl:3: #else has no #if
          """)
  void faultsNameFileAndLine(String text, String message) {
    assertThatThrownBy(Source.of("k.cl", text.replace(';', '\n'))::expand)
        .isInstanceOf(SourceException.class)
        .hasMessage(message);
  }

  @Test
  void saysWhyTheMainFileCannotBeRead() {
    assertThatThrownBy(Source.file(root.resolve("k.cl"))::expand)
        .hasMessageEndingWith("k.cl: no such file");
    assertThatThrownBy(Source.file(root)::expand).hasMessageEndingWith("not a regular file");
  }
}
