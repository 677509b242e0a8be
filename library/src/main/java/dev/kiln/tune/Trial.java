package dev.kiln.tune;

import java.time.Duration;

/**
 * How one configuration did.
 *
 * @param configuration what was tried
 * @param status how it ended
 * @param time the device's median time; zero unless the status is {@link Status#OK}
 * @param detail what went wrong, if anything
 */
public record Trial(Configuration configuration, Status status, Duration time, String detail) {
  /** How a trial can end. */
  public enum Status {
    /** Its output matched the reference, and it was timed. */
    OK,
    /** Its output did not match. */
    WRONG,
    /** It did not build, could not be launched, or crashed. */
    FAILED,
    /** It passed the time limit. */
    TIMEOUT
  }

  static Trial rejected(Configuration configuration, Status status, String detail) {
    return new Trial(configuration, status, Duration.ZERO, detail);
  }
}
