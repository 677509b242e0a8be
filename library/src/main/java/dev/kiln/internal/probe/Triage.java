package dev.kiln.internal.probe;

import dev.kiln.internal.cl.InstalledDrivers.Library;
import dev.kiln.internal.probe.Outcome.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Works out which drivers this process can load.
 *
 * <p>What is loaded in the end has always passed a trial as a set, since some drivers crash only
 * together. Most machines are healthy, so all are tried in one child first. If that fails or is
 * slow, each is tried alone, in parallel. If those that pass alone fail together, they are admitted
 * one by one, GPUs first and drivers without devices last.
 */
public final class Triage {
  /**
   * A driver that is left out.
   *
   * @param rivals the drivers beside which it fails; none if it fails alone
   */
  public record Rejection(Outcome outcome, List<String> rivals) {}

  private final Trials trials;
  private final List<Library> all;
  private final Map<String, Rejection> rejections = new HashMap<>();
  private Outcome together = Outcome.untried("");
  private boolean withLoader;

  /** Decides, which takes child processes unless the outcomes are remembered. */
  public Triage(Trials trials) {
    this.trials = trials;
    this.all = trials.installed.libraries();
    if (!trials.installed.areListed()) {
      together = trials.outcome(all, true).join();
      withLoader = !together.isBad();
    } else if (all.isEmpty()) {
      together = new Outcome(List.of(Word.PASSED.line("")));
      withLoader = true;
    } else {
      decide();
      trials.cancelRest();
    }
  }

  /** The drivers to load, in the order to load them. */
  public List<Library> admitted() {
    List<Library> admitted = new ArrayList<>();
    for (Library library : all) {
      if (!rejections.containsKey(library.name())) {
        admitted.add(library);
      }
    }
    return admitted;
  }

  /** The other drivers, by name. */
  public Map<String, Rejection> rejections() {
    return rejections;
  }

  /** The trial of the admitted drivers, or of the loader if its drivers are not listed. */
  public Outcome outcome() {
    return together;
  }

  /** Whether the system's loader, which opens every driver, is safe to use. */
  public boolean admitsLoader() {
    return withLoader;
  }

  /** Whether all of this was known from earlier processes. */
  public boolean isRemembered() {
    return !trials.ranAny();
  }

  /** Waits until the children are gone, since some devices serve one process at a time. */
  public void awaitChildren() {
    trials.awaitChildren();
  }

  /**
   * Tries each of these drivers in a child of its own, and returns those that have devices there.
   */
  public List<String> withDevicesAlone(List<String> names) {
    Map<String, CompletableFuture<Outcome>> singles = new HashMap<>();
    for (Library library : all) {
      if (all.size() > 1 && names.contains(library.name()) && !library.files().isEmpty()) {
        singles.put(library.name(), trials.outcome(List.of(library), false));
      }
    }
    List<String> working = new ArrayList<>();
    singles.forEach((name, single) -> {
      if (!single.join().isBad() && !single.join().about(name, Word.DEVICE).isEmpty()) {
        working.add(name);
      }
    });
    return working;
  }

  private void decide() {
    for (Library library : all) {
      Outcome alone = trials.recall(List.of(library), false);
      if (alone != null && alone.isBad()) {
        rejections.put(library.name(), new Rejection(alone, List.of()));
      }
    }
    List<Library> hopeful = admitted();
    withLoader = rejections.isEmpty();
    if (hopeful.isEmpty()) {
      together = new Outcome(List.of(Word.PASSED.line("")));
      return;
    }
    Outcome known = trials.recall(hopeful, withLoader);
    if (known != null && !known.isBad()) {
      together = known;
      return;
    }
    CompletableFuture<Outcome> joint = trials.outcome(hopeful, withLoader);
    // More children would only slow a healthy one, whose first build can take several seconds.
    long patience = trials.limit.toMillis() / 2;
    together =
        joint
            .copy()
            .completeOnTimeout(
                new Outcome(List.of(Word.HUNG.line(""))), patience, TimeUnit.MILLISECONDS)
            .join();
    if (!together.isBad()) {
      return;
    }
    Map<String, CompletableFuture<Outcome>> singles = new HashMap<>();
    for (Library library : hopeful) {
      boolean same = hopeful.size() == 1 && !withLoader;
      singles.put(library.name(), same ? joint : trials.outcome(List.of(library), false));
    }
    together = joint.join();
    if (together.isBad()) {
      withLoader = false;
      separate(singles);
    }
  }

  private void separate(Map<String, CompletableFuture<Outcome>> singles) {
    Map<String, Integer> worth = new HashMap<>();
    singles.forEach((name, single) -> {
      Outcome alone = single.join();
      // Some driver is bad, so one that could not be tried alone is not trusted.
      if (alone.end() != Word.PASSED) {
        rejections.put(name, new Rejection(alone.isBad() ? alone : together, List.of()));
      }
      boolean gpu = !alone.about(name, Word.GPU).isEmpty();
      worth.put(name, gpu ? 0 : alone.about(name, Word.DEVICE).isEmpty() ? 2 : 1);
    });
    List<Library> sound = admitted();
    together = new Outcome(List.of(Word.PASSED.line("")));
    if (sound.isEmpty() || admit(sound).end() == Word.PASSED) {
      return;
    }
    sound.sort(Comparator.comparingInt(library -> worth.getOrDefault(library.name(), 0)));
    List<String> kept = new ArrayList<>();
    for (Library next : sound) {
      Outcome outcome =
          admit(all.stream().filter(l -> l.equals(next) || kept.contains(l.name())).toList());
      if (outcome.end() == Word.PASSED) {
        kept.add(next.name());
      } else {
        rejections.put(next.name(), new Rejection(outcome, List.copyOf(kept)));
      }
    }
  }

  private Outcome admit(List<Library> libraries) {
    Outcome outcome = trials.outcome(libraries, false).join();
    together = outcome.end() == Word.PASSED ? outcome : together;
    return outcome;
  }
}
