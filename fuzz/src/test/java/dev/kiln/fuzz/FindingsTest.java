package dev.kiln.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An input for each kind of fault that fuzzing has found. Those of images are in their own test.
 */
class FindingsTest {
  static Stream<String[]> findings() {
    return Stream.of(
        new String[] {"options", "=a\\\0"},
        new String[] {"options", "=a??/ "},
        new String[] {"includes", "#if A >= 06f\n#include __FILE__\n#endif\n#include __FILE__"},
        new String[] {
          "includes", "#line 99999999999\n#line 1 \"C:\\dir\"\n#if 0x\n#include <a>\n#endif"
        },
        new String[] {"tunings", "FAIL 0 x"},
        new String[] {"tunings", "OK -1 "},
        new String[] {"tunings", "STARTED"},
        new String[] {"tunings", "\0".repeat(15) + "\1\0\1?\0\0"},
        new String[] {"tunings", "\0".repeat(15) + "\1\0\7local.x\0\1x"},
        new String[] {"verdicts", "0\n0\n\nSTEP loading"},
        new String[] {"rules", "///" + ".*".repeat(30) + "x/"});
  }

  @ParameterizedTest
  @MethodSource("findings")
  void staysFixed(String target, String input) {
    assertThatCode(() -> Fuzzer.named(target).check(input.getBytes(UTF_8)))
        .doesNotThrowAnyException();
  }
}
