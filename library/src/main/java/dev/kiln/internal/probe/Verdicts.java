package dev.kiln.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.store.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembered outcomes. A pass stands for as long as its key does. Any failure, even a crash, may be
 * the fault of a busy machine or a full disk, so it lapses: after five minutes at first, and after
 * four times as long each time that it recurs, up to a day.
 *
 * <p>An entry's lines are the time at which it lapses or 0, the delay before that, the
 * circumstances, and then the outcome's.
 */
final class Verdicts {
  private static final int HEADER_LINES = 3;
  private static final long FIRST_DELAY = 5 * 60_000L;
  private static final long LONGEST_DELAY = 24 * 3_600_000L;

  private final Store store;
  private final String circumstances;

  /** An outcome that lapses also does so when the {@code circumstances} differ. */
  Verdicts(Store store, String circumstances) {
    this.store = store;
    this.circumstances = circumstances.replace('\n', ' ');
  }

  @Nullable Outcome recall(String key, long now) {
    List<String> lines = read(key);
    if (lines.size() <= HEADER_LINES) {
      return null;
    }
    long lapses = number(lines.get(0));
    long left = lapses - now; // More than the delay if the clock has been put back.
    var outcome = new Outcome(lines.subList(HEADER_LINES, lines.size()));
    boolean stands =
        (lapses == 0 && !outcome.isBad())
            || (left > 0 && left <= number(lines.get(1)) && lines.get(2).equals(circumstances));
    return stands && outcome.end() != Word.UNTRIED ? outcome : null;
  }

  /**
   * Stores an outcome.
   *
   * @param tracksDriver whether the key changes when the driver does; if not, a pass lapses too
   */
  void remember(String key, Outcome outcome, boolean tracksDriver, long now) {
    Word end = outcome.end();
    if (end == Word.UNTRIED) {
      return;
    }
    long delay;
    if (end == Word.PASSED) {
      delay = tracksDriver ? 0 : Duration.ofDays(1).toMillis();
    } else {
      List<String> before = read(key);
      boolean recurs = before.size() > HEADER_LINES && end.begins(before.getLast());
      delay = Math.clamp(recurs ? 4 * number(before.get(1)) : 0, FIRST_DELAY, LONGEST_DELAY);
    }
    String header = (delay == 0 ? 0 : now + delay) + "\n" + delay + "\n" + circumstances + "\n";
    store.write(key, (header + String.join("\n", outcome.lines())).getBytes(UTF_8));
  }

  /** Whether there is an outcome, even one that has lapsed. */
  boolean has(String key) {
    return !read(key).isEmpty();
  }

  void forget(String key) {
    store.delete(key);
  }

  private List<String> read(String key) {
    byte[] payload = store.read(key).orElse(null);
    return payload == null ? List.of() : Arrays.asList(new String(payload, UTF_8).split("\n", -1));
  }

  private static long number(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException damaged) {
      return -1;
    }
  }
}
