package dev.kiln.parallel;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Drivers;
import dev.kiln.Engine;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Arrays that stay on a device between calls. */
@Tag("once")
class ScopeTest extends OnDevice {
  ScopeTest() {
    super(Drivers.separateMemory());
  }

  private static Body.OfIndex smooth(float[] from, float[] to) {
    return i -> to[i] = (from[Math.max(i - 1, 0)] + from[i] + from[Math.min(i + 1, N - 1)]) / 3;
  }

  private static Body.OfIndex add(int[] counts, int more) {
    return i -> counts[i] += more;
  }

  @Test
  void keptArraysAreUpToDateAtTheEnd() {
    for (Parallel place :
        List.of(parallel, Parallel.on(Drivers.device()), Parallel.on(Engine.JAVA))) {
      float[][] found = {floats(N), new float[N]};
      float[][] wanted = {found[0].clone(), new float[N]};
      try (var scope = place.keep(found[0], found[1])) {
        for (int step = 0; step < 21; step++) {
          scope.forEach(N, smooth(found[step % 2], found[1 - step % 2]));
          loop(N, smooth(wanted[step % 2], wanted[1 - step % 2]));
        }
      }
      assertThat(found).isDeepEqualTo(wanted);
    }
  }

  private static final class Knobs {
    int[] target;
    float gain;
    boolean negates;
    char bias;
  }

  @Test
  void aRepeatedCallSeesEveryChange() {
    int[][] found = new int[2][N];
    int[][] wanted = new int[2][N];
    var knobs = new Knobs();
    Body.OfIndex body =
        i ->
            knobs.target[i] +=
                (int) (1 / knobs.gain) / 1000 + (knobs.negates ? -i : i) + knobs.bias;
    var random = new Random(17);
    int which = 0;
    int length = N;
    try (var scope = parallel.keep(found[0], found[1])) {
      for (int call = 0; call < 200; call++) {
        switch (random.nextInt(8)) {
          case 0 -> which = 1 - which;
          case 1 -> knobs.gain = -knobs.gain; // From 0 to -0, and back.
          case 2 -> knobs.negates = !knobs.negates;
          case 3 -> knobs.bias++;
          case 4 -> length = N - random.nextInt(2);
          default -> {}
        }
        knobs.target = found[which];
        scope.forEach(length, body);
        knobs.target = wanted[which];
        loop(length, body);
      }
    }
    assertThat(found).isDeepEqualTo(wanted);
  }

  @Test
  void fetchAndSendMoveOneArrayAndOthersMoveAtEachCall() {
    var kept = new int[N];
    var other = new int[N];
    try (var scope = parallel.keep(kept)) {
      scope.forEach(N, add(kept, 1));
      scope.forEach(N, add(other, 5));
      assertThat(other).containsOnly(5);
      scope.fetch(kept);
      assertThat(kept).containsOnly(1);
      kept[3] = 100;
      scope.send(kept);
      scope.forEach(N, add(kept, 2));
      scope.finish();
      assertThatThrownBy(() -> scope.fetch(other)).isInstanceOf(IllegalArgumentException.class);
    }
    loop(N, i -> assertThat(kept[i]).isEqualTo(i == 3 ? 102 : 3));
  }

  @Test
  void aRepeatedBodyGetsFreshValuesAndChecks() {
    var kept = new int[N];
    var other = new int[N];
    var offset = new int[1];
    try (var scope = parallel.keep(kept, other)) {
      for (int step = 0; step < 8; step++) {
        int[] target = step % 4 == 3 ? other : kept;
        float factor = step;
        int shift = step / 6;
        offset[0] = 10 * step;
        scope.forEach(FEW, i -> target[i + shift] += (int) factor + offset[0]);
      }
    }
    assertThat(kept).startsWith(11 * 12, 11 * 18);
    assertThat(other).startsWith(11 * 3, 11 * 10);
    assertThat(new int[] {kept[FEW], other[FEW]}).containsExactly(11 * 6, 11 * 7);
  }

  @Test
  void aBodyMayReachKeptDataByAnotherName() {
    var kept = new int[FEW + 1];
    MemorySegment rest = MemorySegment.ofArray(kept).asSlice(Integer.BYTES);
    int[][] mixed = {kept, new int[FEW]};
    try (var scope = parallel.keep(kept)) {
      for (int step = 0; step < 2; step++) {
        scope.forEach(FEW + 1, add(kept, 1));
        scope.forEach(FEW, i -> rest.setAtIndex(JAVA_INT, i, 3 * rest.getAtIndex(JAVA_INT, i)));
        scope.forEach(FEW, i -> mixed[1][i] += mixed[0][i]++);
      }
    }
    assertThat(kept).startsWith(4, 16).endsWith(16, 12);
    assertThat(mixed[1]).startsWith(1 + 3, 3 + 15);
  }

  @Test
  void rowsCanBeKept() {
    int[][] rows = {new int[N], new int[N + 1]};
    try (var scope = parallel.keep((Object) rows)) {
      scope.forEach(N, add(rows[0], 1));
      scope.forEach(N, 2, (x, y) -> rows[y][x] += y + 2);
      scope.forEach(N, add(rows[1], 10));
    }
    assertThat(rows[0]).containsOnly(3);
    loop(N + 1, i -> assertThat(rows[1][i]).isEqualTo(i < N ? 13 : 0));
  }

  @Test
  void anExceptionArrivesByTheEndAndEarlierWorkIsKept() {
    var kept = new int[N];
    var small = new int[3];
    assertThatThrownBy(
            () -> {
              try (var scope = parallel.keep(kept, small)) {
                scope.forEach(N, add(kept, 1));
                scope.forEach(4, add(small, 1));
              }
            })
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 3 out of bounds for length 3");
    assertThat(kept).containsOnly(1);
  }

  @Test
  void aBodyThatCannotBeTranslatedSeesWhatCameBefore() {
    var kept = new int[N];
    Body.OfIndex tenfold = i -> kept[i] = Integer.parseInt(kept[i] + "0");
    try (var scope = Parallel.fastest().keep(kept)) {
      scope.forEach(N, add(kept, 1));
      scope.forEach(N, tenfold);
      scope.forEach(N, add(kept, 2));
    }
    assertThat(kept).containsOnly(12);
    try (var scope = parallel.keep(kept)) {
      scope.forEach(N, add(kept, 1));
      assertThatThrownBy(() -> scope.forEach(N, tenfold)).isInstanceOf(TranslationException.class);
      scope.forEach(N, add(kept, 2));
    }
    assertThat(kept).containsOnly(15);
  }

  @Test
  void aClosedScopeTakesNoMoreWork() {
    var kept = new int[N];
    Parallel.Scope scope = parallel.keep(kept);
    scope.close();
    scope.close();
    assertThatThrownBy(() -> scope.forEach(N, add(kept, 1)))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> parallel.keep("text")).isInstanceOf(IllegalArgumentException.class);
  }
}
