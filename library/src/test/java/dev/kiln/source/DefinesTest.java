package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("once")
class DefinesTest {
  /** Compiles the defines as C and has the program print their bits. */
  @Test
  void valuesReachACompilerExactly(@TempDir Path folder) throws Exception {
    var random = new Random(1);
    var longs = new ArrayList<>(List.of(0L, -1L, Long.MIN_VALUE, (long) Integer.MIN_VALUE));
    var doubles = new ArrayList<>(List.of(-0.0, 0.1, Double.MIN_VALUE, 1e-45, -1 / 0.0, 1 / 0.0));
    for (int i = 0; i < 30; i++) {
      longs.add(random.nextLong() >> (2 * i));
      doubles.add(Math.scalb(random.nextGaussian(), random.nextInt(-160, 140)));
    }
    String text = "\"a\\\" ??/ /* é\t1\n";
    var program = new StringBuilder("int main() {\n");
    var expected = new ArrayList<String>();
    for (int i = 0; i < longs.size(); i++) {
      long value = longs.get(i);
      program.append("printf(\"%ld %zu\\n\", 0L-L@*1, sizeof L@);\n".replace("@", "" + i));
      expected.add(-value + " " + (value == (int) value ? 4 : 8));
    }
    for (int i = 0; i < doubles.size(); i++) {
      program.append(
          "{ __auto_type f = F@; __auto_type d = D@; printf(\"%d %ld\\n\", *(int*)&f, *(long*)&d); }\n"
              .replace("@", "" + i));
      double value = doubles.get(i);
      expected.add(Float.floatToIntBits((float) value) + " " + Double.doubleToLongBits(value));
    }
    program.append("printf(\"%d %d %s\", N != N, YES - NO, TEXT); }");
    expected.add("1 1 " + text);
    Source source = Source.of(program.toString()).defineString("TEXT", text);
    source = source.define("N", Float.NaN).define("YES", true).define("NO", false);
    for (int i = 0; i < longs.size(); i++) {
      source = source.define("L" + i, longs.get(i));
    }
    for (int i = 0; i < doubles.size(); i++) {
      source = source.define("F" + i, doubles.get(i).floatValue()).define("D" + i, doubles.get(i));
    }
    Files.writeString(folder.resolve("a.c"), source.expand().text());
    String command = "gcc -trigraphs -include stdio.h -include math.h a.c && ./a.out >out";
    Process run = new ProcessBuilder("sh", "-c", command).directory(folder.toFile()).start();
    assertThat(run.waitFor()).isZero();
    assertThat(Files.readString(folder.resolve("out"))).isEqualTo(String.join("\n", expected));
  }

  @Test
  void orderDoesNotMatterAndTheLastValueWins() {
    Source one = Source.of("k").define("A", 1).define("F(x)", "x").define("F", 2);
    Source two = Source.of("k").define("F", 2).define("A");
    assertThat(one).isEqualTo(two).hasSameHashCodeAs(two).isNotEqualTo(two.define("A", 2));
    assertThat(one.expand().text()).contains("#define A 1\n#define F 2\n");
  }

  @Test
  void refusesWhatWouldLeaveItsLine() {
    Source source = Source.of("k");
    for (String name : List.of("", "1A", "A=1", "A B", "F(x", "F(x,)", "A\n", "F (x)")) {
      assertThatThrownBy(() -> source.define(name)).hasMessageContaining("not a macro name");
    }
    for (String value : List.of("1\n#include <a>", "1\r2", "1 \\", "1 /* open")) {
      assertThatThrownBy(() -> source.define("A", value)).hasMessageContaining("The value of A");
    }
  }
}
