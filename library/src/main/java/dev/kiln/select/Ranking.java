package dev.kiln.select;

import dev.kiln.Engine;
import java.util.ArrayList;
import java.util.List;

/**
 * Every device, and Java, compared on one job.
 *
 * @param size the size that was measured, which is the job's {@linkplain Workload#sizeClass class}
 * @param candidates those that can win, fastest first, and then the rest
 */
public record Ranking(Workload workload, long size, List<Candidate> candidates) {
  /** The engines that can win, fastest first. */
  public List<Engine> engines() {
    List<Engine> engines = new ArrayList<>();
    for (Candidate candidate : candidates) {
      if (candidate.status() == Candidate.Status.OK) {
        engines.add(candidate.engine());
      }
    }
    return List.copyOf(engines);
  }

  /** Whether any engine had to be run, for want of a stored score. */
  public boolean measured() {
    return candidates.stream().anyMatch(Candidate::measuredNow);
  }
}
