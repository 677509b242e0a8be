package dev.kiln.select;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;

import dev.kiln.Engine;
import dev.kiln.fuzz.Target;
import dev.kiln.internal.store.Store;
import java.time.Duration;
import java.util.List;

/** A stored score is ignored, or has a positive time exactly if it is good. */
public final class ScoresTarget implements Target {
  private static final long NOW = 1000;

  private final Store store = Store.of("scores", 1);
  private final Scores scores = new Scores(Workloads.LATENCY, 7, Duration.ofNanos(50));
  private final String key;

  public ScoresTarget() {
    scores.write(Candidate.out(Engine.JAVA, Candidate.Status.WRONG, "", true), NOW);
    key = store.list().getFirst().key().orElseThrow();
  }

  @Override
  public List<byte[]> seeds() {
    return texts("OK\n900\n12345\n", "TIMED_OUT\n900\n50\ntook\nlong", "WRONG\n0\n50\nwrong");
  }

  @Override
  public void check(byte[] input) {
    require(store.write(key, input), "the store takes the entry");
    Candidate score = scores.read(Engine.JAVA, NOW);
    require(
        score == null
            || score.time().filter(Duration::isPositive).isPresent()
                == (score.status() == Candidate.Status.OK),
        "only a good score has a time");
  }
}
