package dev.kiln.parallel.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Drivers;
import dev.kiln.parallel.Parallel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class PinnedTest {
  private final List<String> kernels = new ArrayList<>();
  private final Parallel parallel =
      Parallel.on(Drivers.device()).reporting(call -> kernels.add(call.openClC().orElseThrow()));

  @Test
  void eachValueGetsItsOwnKernel() {
    int[] out = new int[3];
    for (int factor : new int[] {7001, 7002}) {
      parallel.forEach(out.length, i -> out[i] = i * Pinned.of(factor));
      assertThat(out).containsExactly(0, factor, 2 * factor);
    }
    assertThat(kernels.getFirst()).isNotEqualTo(kernels.getLast());
  }

  @Test
  void theLastOfManyLoopsNeedsNoChecksEither() {
    int[] out = new int[20];
    parallel.forEach(
        1,
        _ -> {
          addIndices(out);
          addIndices(out);
          addIndices(out);
          addIndices(out);
          addIndices(out);
          addIndices(out);
        });
    assertThat(out[19]).isEqualTo(6 * 19);
    assertThat(kernels.getLast()).doesNotContain("fault");
  }

  private static void addIndices(int[] out) {
    for (int i = 0; i < 20; i++) {
      out[i] += i;
    }
  }
}
