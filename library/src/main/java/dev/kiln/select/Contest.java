package dev.kiln.select;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gets eligible engines' scores for one job, from the store or by measuring, and orders them. */
final class Contest {
  /** Two measurements at once would slow each other. */
  private static final ReentrantLock MEASURING = new ReentrantLock();

  private final Workload workload;
  private final long size;
  private final Duration limit;
  private final boolean refresh;
  private final @Nullable Consumer<Engine> listener;
  private final Scores scores;

  Contest(
      Workload workload,
      long size,
      Duration limit,
      boolean refresh,
      @Nullable Consumer<Engine> listener) {
    this.workload = workload;
    this.size = size;
    this.limit = limit;
    this.refresh = refresh;
    this.listener = listener;
    this.scores = new Scores(workload, size, limit);
  }

  /** Every engine's score, fastest first. */
  List<Candidate> run(List<Engine> engines) {
    List<Candidate> ranked = new ArrayList<>();
    for (Engine engine : engines) {
      Candidate stored = stored(engine);
      Candidate next = stored != null ? stored : measure(engine);
      int place = ranked.size();
      while (place > 0 && nanos(next) < nanos(ranked.get(place - 1))) {
        place--;
      }
      ranked.add(place, next);
    }
    return ranked;
  }

  /**
   * The engines that can win, fastest first, for a caller that wants only to get on with its work.
   * Kiln's own workloads are then not run if there is no choice to make, or if every process would
   * have to run them again; the engines stay in their order, less those known to be wrong.
   */
  List<Engine> order(List<Engine> engines) {
    List<Engine> unrefuted = new ArrayList<>();
    boolean complete = true;
    for (Engine engine : engines) {
      Candidate stored = stored(engine);
      complete &= stored != null;
      if (stored == null || stored.status() != Candidate.Status.WRONG) {
        unrefuted.add(engine);
      }
    }
    if (workload instanceof ShippedWorkload
        && !refresh
        && (engines.size() < 2 || (!complete && (hasLoneGpu(unrefuted) || !scores.areKept())))) {
      return unrefuted;
    }
    return new Ranking(workload, size, run(engines)).engines();
  }

  /** Whether a card with memory of its own, which comes first, has only CPU drivers to beat. */
  private boolean hasLoneGpu(List<Engine> engines) {
    if (!workload.equals(Workloads.COMPUTE) || size < workload.typicalSize() || engines.isEmpty()) {
      return false;
    }
    for (int i = 0; i < engines.size(); i++) {
      if (!(engines.get(i) instanceof Device device)
          || device.capabilities().type() != (i == 0 ? DeviceType.GPU : DeviceType.CPU)
          || (i == 0 && device.capabilities().unifiedMemory())) {
        return false;
      }
    }
    return true;
  }

  @Nullable Candidate stored(Engine engine) {
    return refresh ? null : scores.read(engine, System.currentTimeMillis());
  }

  private Candidate measure(Engine engine) {
    // A workload that itself selects would wait for the lock that is held on its behalf.
    boolean nested = Measurement.isRunningHere();
    if (!nested) {
      MEASURING.lock();
    }
    try {
      Candidate meanwhile = stored(engine);
      if (meanwhile != null) {
        return meanwhile;
      }
      if (listener != null) {
        listener.accept(engine);
      }
      Candidate score = Measurement.of(workload, engine, size, limit);
      scores.write(score, System.currentTimeMillis());
      return score;
    } finally {
      if (!nested) {
        MEASURING.unlock();
      }
    }
  }

  private static long nanos(Candidate candidate) {
    return candidate.time().isEmpty() ? Long.MAX_VALUE : candidate.time().get().toNanos();
  }
}
