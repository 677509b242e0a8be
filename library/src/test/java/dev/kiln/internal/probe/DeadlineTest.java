package dev.kiln.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("once")
class DeadlineTest {
  private long now;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "blocked, 0, 0, 10000",
    "blocked after some work, 1, 2000, 10000",
    "spinning, 1, 99000, 10000",
    "spinning under load, 0.25, 99000, 20000",
    "starved, 0.1, 99000, 30000"
  })
  void passesAt(String child, double share, long busyUntil, long expected) {
    var deadline = new Deadline(0, 10_000, () -> (long) (share * Math.min(now, busyUntil)));
    while (!deadline.hasPassed(now)) {
      now += 50;
    }

    assertThat(now).as(child).isEqualTo(expected);
  }
}
