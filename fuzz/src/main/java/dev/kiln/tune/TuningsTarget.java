package dev.kiln.tune;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;

import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import dev.kiln.internal.store.Store;
import dev.kiln.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A stored trial or winner is ignored, or is one that a search could have written. */
public final class TuningsTarget implements Target {
  private static final Source SOURCE = Source.of("kernel void k() {}");
  private static final Configuration TRIED = new Configuration(Map.of("N", "4", "local.x", "8"));

  private final Store trials = Store.of("tuning-trials", 1);
  private final Store winners = Store.of("tunings", 1);
  private final String key = Winner.key(Fixtures.device(), SOURCE, "k", new long[] {8});

  @Override
  public List<byte[]> seeds() {
    Winner.save(key, new Trial(TRIED, Trial.Status.OK, Duration.ofMillis(1), ""), new long[] {8});
    List<byte[]> seeds = new ArrayList<>(texts("STARTED 1", "OK 1200 ", "FAILED 0 it crashed"));
    seeds.add(winners.read(key).orElseThrow());
    return seeds;
  }

  @Override
  public void check(byte[] input) {
    require(trials.write(TRIED + "\nsearch", input), "the store takes the entry");
    var journal = new Journal("search");
    Trial trial = journal.recall(TRIED);
    require(trial == null || !trial.time().isNegative(), "a trial takes time");
    journal.start(TRIED);

    require(winners.write(key, input), "the store takes the entry");
    Winner winner = Winner.find(Fixtures.device(), SOURCE, "k", 8).orElse(null);
    if (winner != null) {
      var _ = winner.configuration().applyTo(SOURCE);
      var _ = winner.configuration().searchedLocal();
      require(!winner.time().isNegative(), "a winner takes time");
    }
  }
}
