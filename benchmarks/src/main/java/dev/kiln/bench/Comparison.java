package dev.kiln.bench;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** One row of results. The target is the least acceptable {@link #speed}. */
record Comparison(
    String group,
    @JsonProperty("case") String name,
    String device,
    String peer,
    double kilnMillis,
    double peerMillis,
    double target) {
  /** The peer of a selection. */
  static final String BEST_ENGINE = "the best engine";

  /** Whether the case was set to run in Java. In a selection, the engine is the result. */
  @JsonIgnore
  boolean isInJava() {
    return device.equals("Java") && !peer.equals(BEST_ENGINE);
  }

  String title() {
    return isInJava() ? name + ", in Java" : name;
  }

  /** How many times as fast as the peer Kiln is. */
  double speed() {
    return peerMillis / kilnMillis;
  }

  /** The share of the target that was reached. */
  double attainment() {
    return speed() / target;
  }

  /** The margin is for the rounding of a speed that was read back. */
  boolean missed() {
    return attainment() < 1 - 1e-9;
  }

  String line() {
    return String.format(
        Locale.ROOT,
        "%-44s %-16.16s %10s ms  %-22s %10s ms %7.2fx  target %.2fx%s",
        name,
        device,
        digits(kilnMillis),
        peer,
        digits(peerMillis),
        speed(),
        target,
        missed() ? "  MISSED" : "");
  }

  private static String digits(double millis) {
    return String.format(Locale.ROOT, millis < 0.001 ? "%.6f" : "%.4f", millis);
  }
}
