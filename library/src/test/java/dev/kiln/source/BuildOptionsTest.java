package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.source.BuildOptions.Flag;
import dev.kiln.source.BuildOptions.Language;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("once")
class BuildOptionsTest {
  @Test
  void impliedFlagsCollapseAndOrderIsCanonical() {
    BuildOptions options =
        BuildOptions.parse("-cl-nv-verbose", "-w", "-cl-mad-enable", "-cl-std=CL1.2")
            .with(Flag.FAST_RELAXED_MATH, Flag.FINITE_MATH);
    assertThat(options.arguments())
        .containsExactly("-cl-std=CL1.2", "-cl-fast-relaxed-math", "-w", "-cl-nv-verbose");
    assertThat(options.has(Flag.NO_SIGNED_ZEROS)).isTrue();
    assertThat(options.language()).hasValue(Language.CL1_2);
    assertThat(BuildOptions.of(Flag.MAD, Flag.UNSAFE_MATH))
        .isEqualTo(BuildOptions.of(Flag.UNSAFE_MATH));
    assertThat(BuildOptions.NONE.arguments()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void knownSpellingsBecomeTyped(Flag flag) {
    BuildOptions parsed = BuildOptions.parse(flag.argument());
    assertThat(parsed.flags()).contains(flag);
    assertThat(parsed.extras()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-w -Werror",
        "-cl-std=CL1.2 -cl-std=CL3.0",
        "-cl-fast-relaxed-math -cl-fp32-correctly-rounded-divide-sqrt"
      })
  void refusesContradictions(String pair) {
    String[] options = pair.split(" ", -1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BuildOptions.parse(options))
        .withMessageContainingAll(options[0], options[1], "contradict");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-I",
        "-I/a",
        "-DA=1",
        "-include",
        "-g -w",
        "-g\t-w",
        "-a=\"b\"",
        "@file",
        "-Wp,-DA",
        "-cl-std=CL9"
      })
  void refusesRawOptionsThatAreNotOneSafeWord(String option) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BuildOptions.parse(option))
        .withMessageContaining("'" + option + "'");
  }
}
