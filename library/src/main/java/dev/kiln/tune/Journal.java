package dev.kiln.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished search's trials on disk, one entry each, from which a later process resumes.
 *
 * <p>An entry is text: {@code STATUS NANOS DETAIL}, or {@code STARTED N} while the Nth attempt at
 * the trial runs. A process that ends leaves the latter. Once may have been Ctrl-C; twice is a
 * crash.
 */
final class Journal {
  private static final String STARTED = "STARTED";
  private static final int ATTEMPTS = 2;
  private static final Pattern ENTRY =
      Pattern.compile(
          STARTED
              + " \\d{1,9}|("
              + Stream.of(Trial.Status.values()).map(Enum::name).collect(Collectors.joining("|"))
              + ") \\d{1,18} .*",
          Pattern.DOTALL);

  private final Store store = Store.of("tuning-trials", 1);
  private final String search;
  private final List<String> keys = new ArrayList<>();

  Journal(String search) {
    this.search = search;
  }

  /** The trial's recorded result, or null if it is still to be run. */
  @Nullable Trial recall(Configuration configuration) {
    String[] entry = read(configuration);
    if (entry.length == 3) {
      return new Trial(
          configuration,
          Trial.Status.valueOf(entry[0]),
          Duration.ofNanos(Long.parseLong(entry[1])),
          entry[2]);
    }
    return attempts(entry) < ATTEMPTS
        ? null
        : Trial.rejected(configuration, Trial.Status.FAILED, "it crashed the process");
  }

  void start(Configuration configuration) {
    write(configuration, STARTED + " " + (attempts(read(configuration)) + 1));
  }

  void finish(Trial trial) {
    write(
        trial.configuration(),
        trial.status() + " " + trial.time().toNanos() + " " + trial.detail());
  }

  void forget(Configuration configuration) {
    store.delete(key(configuration));
  }

  /** Removes all that this has looked at, so that the next search measures afresh. */
  void discard() {
    keys.forEach(store::delete);
  }

  private static int attempts(String[] entry) {
    return entry[0].equals(STARTED) ? Integer.parseInt(entry[1]) : 0;
  }

  private String[] read(Configuration configuration) {
    String key = key(configuration);
    if (keys.isEmpty() || !keys.getLast().equals(key)) {
      keys.add(key);
    }
    String text = new String(store.read(key).orElse(new byte[0]), UTF_8);
    return (ENTRY.matcher(text).matches() ? text : "").split(" ", 3);
  }

  private void write(Configuration configuration, String text) {
    store.write(key(configuration), text.getBytes(UTF_8));
  }

  private String key(Configuration configuration) {
    return configuration + "\n" + search;
  }
}
