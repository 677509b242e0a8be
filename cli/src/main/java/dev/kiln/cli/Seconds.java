package dev.kiln.cli;

import dev.kiln.cli.io.CommandFailure;
import java.time.Duration;

/** Options that are a number of seconds. */
final class Seconds {
  private Seconds() {}

  static Duration of(String option, double seconds) {
    if (!(seconds > 0 && seconds <= 1e9)) {
      throw CommandFailure.badInput(
          option + " is " + seconds + ", but must be a positive number of seconds");
    }
    return Duration.ofNanos((long) (seconds * 1e9));
  }
}
