package dev.kiln.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The short form of fuzzing: each target's seeds, and the same mutations of them at each run. */
class TargetsTest {
  static Set<String> targets() {
    return Fuzzer.TARGETS.keySet();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void holdsForSeedsAndMutations(String name) throws IOException {
    Target target = Fuzzer.named(name);
    List<byte[]> inputs = new ArrayList<>(target.seeds());
    assertThat(inputs).isNotEmpty();
    var random = new Random(1);
    int mutations =
        switch (name) {
          case "signatures", "device-arrays" -> 1; // Each costs builds.
          case "stacks", "image-steps", "arrays" -> 60;
          default -> 400;
        };
    for (int left = mutations; left > 0; left--) {
      inputs.add(mutated(inputs.get(random.nextInt(inputs.size())), random));
    }
    for (byte[] input : inputs) {
      assertThatCode(() -> target.check(input))
          .as(() -> HexFormat.of().formatHex(input))
          .doesNotThrowAnyException();
    }
  }

  /** Changes a byte, or cuts out or repeats a few. */
  private static byte[] mutated(byte[] input, Random random) {
    int from = random.nextInt(input.length + 1);
    int to = Math.min(input.length, from + 1 + random.nextInt(4));
    var out = new ByteArrayOutputStream();
    switch (random.nextInt(4)) {
      case 0 -> out.write(input, 0, from);
      case 1 -> {
        out.write(input, 0, to);
        to = from;
      }
      default -> {
        out.write(input, 0, from);
        out.write(random.nextInt(256));
        to = Math.min(input.length, from + 1);
      }
    }
    out.write(input, to, input.length - to);
    return out.toByteArray();
  }
}
