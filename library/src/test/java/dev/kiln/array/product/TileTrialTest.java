package dev.kiln.array.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Context;
import dev.kiln.Drivers;
import dev.kiln.Scalar;
import dev.kiln.array.product.TileKernel.Tile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class TileTrialTest {
  private static boolean passes(Scalar type, Scalar result, int generation) {
    Tile tile = Tile.allFor(type, generation).getLast();
    try (var context = Context.open(Drivers.device())) {
      return TileTrial.passes(new TileKernel(type, result, generation, tile), context);
    }
  }

  @Test
  void aDevicesOwnKernelsPass() {
    int generation = Drivers.device().ptxGeneration();
    assertThat(passes(Scalar.FLOAT, Scalar.FLOAT, generation)).isTrue();
    if (generation >= TileKernel.AMPERE) {
      assertThat(passes(Scalar.HALF, Scalar.HALF, generation)).isTrue();
      assertThat(passes(Scalar.DOUBLE, Scalar.DOUBLE, generation)).isTrue();
    }
  }

  /** It takes the ints for floats, and halves need assembly. */
  @Test
  void wrongSumsOrAFailedBuildDoNotPass() {
    assertThat(passes(Scalar.INT, Scalar.FLOAT, 0)).isFalse();
    assertThat(passes(Scalar.HALF, Scalar.HALF, 0)).isFalse();
  }
}
