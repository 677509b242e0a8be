package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Output grows with the files, and what cannot is refused. */
@Tag("once")
class GrowthTest {
  @TempDir Path root;

  private Source source(String text) {
    return Source.of(text).includeFolder(root);
  }

  private static String repeat(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }

  /** Forty levels of two headers, each including both of the next: 2^40 routes. */
  private void ladder(String pattern) throws IOException {
    for (int level = 0; level <= 40; level++) {
      for (String side : List.of("a", "b")) {
        String text = level == 40 ? "bottom" : pattern;
        Files.writeString(
            root.resolve(side + level),
            text.replace("@", side + level).replace("+", "" + (level + 1)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#pragma once\n#include <a+>\n#include <b+>",
        "#ifndef G@\n#define G@\n#include <a+>\n#include <b+>\n#endif",
        "before\n#if !defined(G@)\n#define G@\n#include <a+>\n#include <b+>\n#endif",
        "#pragma once\n#ifdef cl_khr_fp64\n#include <a+>\n#endif\n#include <b+>",
        "#ifndef G@\n#define G@\n#ifndef Ga+\n#include <a+>\n#endif\n#ifndef Gb+\n#include <b+>\n"
            + "#endif\n#endif",
      })
  void diamondsStaySmall(String pattern) throws Exception {
    ladder(pattern);
    Source source = source("#ifdef cl_khr_fp16\n#include <a0>\n#endif\n#include <b0>");
    assertThat(source.expand().text().length()).isLessThan(200_000);
    assertThat(Cpp.run(source, List.of()).orElseThrow()).contains("bottom");
  }

  @Test
  void longChainsOfConditionsAreFollowed() throws Exception {
    Files.writeString(root.resolve("a.h"), "#ifndef A_H\n#define A_H\nfound\n#endif");
    String chain = repeat(20_000, i -> "#if M" + i + "\n#define M" + (i + 1) + " 1\n#endif");
    String nested = "#if 1\n".repeat(20_000) + "#include <a.h>\n" + "#endif\n".repeat(20_000);
    String arms = "#if 0\n" + repeat(1000, i -> "#elif V == " + i + "\n#include <a.h>") + "#endif";
    String each = repeat(1000, i -> "#ifdef V" + i + "\n#include <a.h>\n#endif");
    for (String text : List.of(chain + "#if M20000\n#include <a.h>\n#endif", nested, arms, each)) {
      assertThat(Cpp.run(source(text).define("M0"), List.of("-DV=999", "-DV5"))).hasValue("found");
    }
  }

  @Test
  void anIntricateConditionIsLeftToTheDriver() throws Exception {
    Files.writeString(root.resolve("a.h"), "found");
    String test = repeat(40, i -> "(A" + i + " && B" + i + ") ||").replace("\n", " ");
    Source source = source("#if " + test + " 0\n#include <a.h>\n#endif");
    assertThat(Cpp.run(source, List.of("-DA7", "-DB7"))).hasValue("found");
    assertThat(Cpp.run(source, List.of("-DA7"))).hasValue("");
  }

  @Test
  void refusesEndlessRecursion() throws IOException {
    Files.writeString(root.resolve("a.h"), "#include <a.h>\n#include <a.h>");
    assertThatThrownBy(source("#include <a.h>")::expand)
        .hasMessageEndingWith("a.h:1: the nesting of includes passes the limit of 200");
  }

  @Test
  void refusesExplosions() throws IOException {
    ladder("#include <a+>\n#include <b+>");
    assertThatThrownBy(source("#include <a0>")::expand).hasMessageContaining("limit of 100000");
    Files.writeString(root.resolve("big.h"), "x".repeat(1 << 20));
    assertThatThrownBy(source("#include <big.h>\n".repeat(65))::expand)
        .hasMessageContaining("limit of 67108864");
    String doubling = repeat(60, i -> "#define M" + i + " M" + (i + 1) + " M" + (i + 1));
    assertThatThrownBy(source(doubling + "#include M0")::expand)
        .hasMessageContaining("<source>:61: the tokens");
    String deep = "#define F(x) x\n#include " + "F(".repeat(300) + "<a>" + ")".repeat(300);
    assertThatThrownBy(source(deep)::expand).hasMessageContaining("limit of 200");
  }
}
