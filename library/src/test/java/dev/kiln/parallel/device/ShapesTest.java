package dev.kiln.parallel.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Drivers;
import dev.kiln.Span;
import dev.kiln.parallel.Body;
import dev.kiln.parallel.Parallel;
import dev.kiln.parallel.Report;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Several indices in one work-item give what they give one by one. */
@Tag("once")
class ShapesTest {
  private static final int W = 269;
  private static final int H = 37;

  /** A CPU's lanes and a GPU's tiles, each where the range is large for it. */
  private static final Device LANES = Drivers.altered(Drivers.device(), Map.of("computeUnits", 1));

  private static final Device TILES =
      Drivers.altered(Drivers.device(), Map.of("type", DeviceType.GPU, "computeUnits", 1));

  private final int[] in = new Random(17).ints(W * H, 0, 1000).toArray();

  /** Compares with a plain loop, and gives the kernel. */
  private static String run(Device device, Function<int[], Body.OfPixel> bodyFor) {
    int[] expected = new int[W * H];
    Body.OfPixel plain = bodyFor.apply(expected);
    for (int i = 0; i < W * H; i++) {
      plain.run(i % W, i / W);
    }
    int[] actual = new int[W * H];
    List<Report> reports = new ArrayList<>();
    Parallel.on(device).reporting(reports::add).forEach(W, H, bodyFor.apply(actual));
    assertThat(actual).isEqualTo(expected);
    return reports.getFirst().openClC().orElseThrow();
  }

  private static void assertWide(String kernel) {
    assertThat(kernel).contains("w_fails");
  }

  @Test
  void neighboursShareLoadsAtEdgesToo() {
    for (Device device : List.of(LANES, TILES)) {
      assertWide(
          run(
              device,
              out ->
                  (x, y) -> {
                    int sum = 0;
                    for (int dy = -1; dy <= 1; dy++) {
                      for (int dx = -1; dx <= 1; dx++) {
                        int row = y + dy < 0 ? 0 : y + dy >= H ? H - 1 : y + dy;
                        sum = 3 * sum + in[row * W + Math.floorMod(x + dx, W)];
                      }
                    }
                    for (int k = 0; k < H; k++) {
                      sum += in[y * W + k] * in[k * W + x];
                    }
                    out[y * W + x] = sum;
                  }));
    }
  }

  @Test
  void aWindowOfLibraryCallsIsWrittenOutAndTiled() {
    int w = in.length / H;
    int h = in.length / W;
    assertWide(
        run(
            TILES,
            out ->
                (x, y) -> {
                  int sum = 0;
                  for (int dy = -2; dy <= 2; dy++) {
                    for (int dx = -2; dx <= 2; dx++) {
                      sum += in[Math.clamp(y + dy, 0, h - 1) * w + Math.clamp(x + dx, 0, w - 1)];
                    }
                  }
                  out[y * w + x] = sum;
                }));
  }

  @Test
  void sumsThatDidNotWrapInOneCallMayInTheNext() {
    for (int offset : new int[] {0, Integer.MAX_VALUE - 9, 7}) {
      run(TILES, out -> (x, y) -> out[y * W + x] = x + offset + 1 > x + offset ? 1 : 2);
      run(TILES, out -> (x, y) -> out[y * W + x] = y > 3 || offset > 9 ? y : (offset + x) / 3);
    }
  }

  @Test
  void fourNeighboursMoveAsOneWhereTheyAreAligned() {
    var memory = MemorySegment.ofArray(in);
    String kernel =
        run(
            TILES,
            out ->
                (x, y) -> {
                  if (x == 0) {
                    for (int k = 0; k < W - 3; k += 4) {
                      int at = y * W + k;
                      int sum = in[at] + 3 * in[at + 1] + 5 * in[at + 2] + 7 * in[at + 3];
                      for (int i = 0; i < 4; i++) {
                        sum = 9 * sum + memory.getAtIndex(ValueLayout.JAVA_INT, at + i);
                      }
                      for (int i = 0; i < 4; i++) {
                        out[at + i] = sum + i;
                      }
                    }
                  }
                });
    assertThat(kernel.split("sizeof\\(int4\\)")).hasSize(4);
  }

  @Test
  void storesOfFourMoveAsOneThoughOthersLieBetween() {
    String kernel =
        run(
            TILES,
            out ->
                (x, y) -> {
                  if (x == 0) {
                    for (int i = 0; i < 4; i++) {
                      out[y * W + i] = y + i;
                      out[y * W + 4 + i] = y - i;
                    }
                  }
                });
    assertThat(kernel.split("sizeof\\(int4\\)")).hasSizeGreaterThanOrEqualTo(3);
  }

  @Test
  void aLongAddressIsTestedOnTheIntThatItComesFrom() {
    var memory = MemorySegment.ofArray(in);
    String kernel =
        run(
            LANES,
            out ->
                (x, y) -> {
                  long at = (long) y * W + Math.min(Math.max(x - 3, 2 - x), W - 9);
                  out[y * W + x] = memory.getAtIndex(ValueLayout.JAVA_INT, at + 1);
                });
    assertWide(kernel);
    assertThat(kernel).doesNotContain("!= as_long");
  }

  @Test
  void lanesKeepWhatTheyHadWhenTheyLeftALoop() {
    run(
        LANES,
        out ->
            (x, y) -> {
              int[] seen = new int[12];
              int value = in[y * W + x] + 1;
              int steps = 0;
              float scaled = 0;
              outer:
              while (value != 1) {
                for (int k = 0; k < (value & 3); k++) {
                  scaled += value * 0.37f;
                  if (scaled > 9000) {
                    break outer;
                  }
                  seen[k] += value / (k + 1 + (x & 1));
                }
                value = value % 2 == 0 ? value / 2 : 3 * value + 1;
                if (++steps == 70) {
                  return;
                }
              }
              out[y * W + x] = steps + value + (int) scaled + seen[x % 3];
            });
  }

  @Test
  void anIndexThatFailsSparesItsNeighbours() {
    for (Device device : List.of(LANES, TILES)) {
      int[] picks = in.clone();
      picks[5 * W + 40] = -7;
      int[] out = new int[W * H];
      assertThatThrownBy(() ->
              Parallel.on(device)
                  .forEach(W, H, (x, y) -> out[y * W + x] += in[picks[y * W + x]] + 1))
          .hasMessage("Index -7 out of bounds for length " + W * H);
      for (int i = 0; i < out.length; i++) {
        assertThat(out[i]).isEqualTo(picks[i] < 0 ? 0 : in[picks[i]] + 1);
      }
    }
  }

  @Test
  void dataThatIsLargerThanTheDeviceGoesInPieces() {
    Device small = Drivers.altered(Drivers.device(), Map.of("maxAllocation", 8192L));
    run(small, out -> (x, y) -> out[y * W + x] = in[Math.max(y - 1, 0) * W + x] - in[y * W + x]);
    int[] out = new int[W * H];
    assertThatThrownBy(() -> Parallel.on(small).forEach(W * H, i -> out[i] = in[in[i]]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot go in pieces");
    assertThat(out).containsOnly(0);
  }

  @Test
  void largeArraysTravelWhileEarlierPartsRun() {
    int[] values = new int[17_000_003];
    Arrays.setAll(values, i -> i);
    List<Span> spans = new ArrayList<>();
    try (var context = Context.open(List.of(Drivers.separateMemory()), spans::add)) {
      Parallel.on(context).forEach(values.length, i -> values[i] = 3 * values[i] + 1);
    }
    assertThat(IntStream.range(0, values.length).filter(i -> values[i] != 3 * i + 1)).isEmpty();
    assertThat(spans).filteredOn(span -> span.kind() == Span.Kind.KERNEL).hasSize(2);
  }

  @Test
  void aScopeRepeatsALaunchWithOtherNumbers() {
    float[] total = new float[W];
    try (var scope = Parallel.on(LANES).keep(total)) {
      for (int step = 1; step <= 6; step++) {
        float weight = step;
        scope.forEach(W, i -> total[i] += weight * i);
        if (step == 3) {
          scope.fetch(total);
          assertThat(total[2]).isEqualTo(12);
          total[2] = 100;
          scope.send(total);
        }
      }
    }
    assertThat(total).startsWith(0, 21, 130, 63);
  }
}
