package dev.kiln.cli.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NaturalOrderTest {
  @Test
  void everyShuffleSortsTheSame() {
    var sorted =
        List.of(
            "1",
            "a",
            "a0",
            "a01",
            "a1",
            "a1b",
            "a2",
            "A3",
            "a10",
            "a10-2",
            "a10-10",
            "a99999999999999999999",
            "a100000000000000000000",
            "B",
            "b");
    var random = new Random(1);
    for (int i = 0; i < 200; i++) {
      var names = new ArrayList<>(sorted);
      Collections.shuffle(names, random);
      names.sort(NaturalOrder::compare);
      assertThat(names).isEqualTo(sorted);
    }
  }
}
