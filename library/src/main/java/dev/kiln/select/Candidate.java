package dev.kiln.select;

import dev.kiln.Engine;
import java.time.Duration;
import java.util.Optional;

/**
 * How one engine stands in a {@link Ranking}.
 *
 * @param time that of one warm run, if the status is {@link Status#OK}
 * @param reason why it cannot win, as in "has no doubles", or wins only if no other can; else empty
 * @param measuredNow whether it was run for this ranking, and not for an earlier one
 */
public record Candidate(
    Engine engine, Status status, Optional<Duration> time, String reason, boolean measuredNow) {

  /** Whether an engine can win, and if not, at what point it dropped out. */
  public enum Status {
    /** It gave the right output. */
    OK,
    /** It gave a wrong output. */
    WRONG,
    /** It threw an exception. */
    FAILED,
    /** It passed the time limit. */
    TIMED_OUT,
    /** It was not run: a rule or a requirement leaves it out. */
    EXCLUDED
  }

  static Candidate out(Engine engine, Status status, String reason, boolean measuredNow) {
    return new Candidate(engine, status, Optional.empty(), reason, measuredNow);
  }

  @Override
  public String toString() {
    return engine.name() + " " + (time.isPresent() ? "takes " + time.get() : reason);
  }
}
