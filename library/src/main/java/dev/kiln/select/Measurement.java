package dev.kiln.select;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.kiln.Engine;
import dev.kiln.internal.threads.Threads;
import dev.kiln.select.Candidate.Status;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Times one workload on one engine.
 *
 * <p>The first run pays for compiling and is only checked. The rest are grouped into windows, and
 * the score is the lowest median of a window. Windows go on while they improve, which lets the JIT
 * and a GPU's clock warm up for as long as they need, and keeps a burst of other load from
 * counting. It all happens on a thread that can be left behind, since a driver call cannot be
 * interrupted.
 */
final class Measurement {
  private static final long WINDOW_NANOS = 30_000_000;
  private static final long BUDGET_NANOS = 800_000_000;
  private static final long LEAST_NANOS = 120_000_000;
  private static final long LEAST_JAVA_NANOS = 300_000_000;
  private static final int STEADY_WINDOWS = 2;
  private static final ScopedValue<Boolean> IN_TRIAL = ScopedValue.newInstance();

  private final Engine engine;
  private final CompletableFuture<Candidate> result = new CompletableFuture<>();
  private final long[] samples = new long[1024];

  private Measurement(Engine engine) {
    this.engine = engine;
  }

  static Candidate of(Workload workload, Engine engine, long size, Duration limit) {
    var measurement = new Measurement(engine);
    Runnable work = () -> measurement.result.complete(measurement.attempt(workload, size));
    Thread thread =
        Threads.named("select").start(() -> ScopedValue.where(IN_TRIAL, true).run(work));
    Candidate late =
        measurement.out(Status.TIMED_OUT, "did not finish in " + limit.toMillis() + " ms");
    Candidate outcome =
        measurement.result.completeOnTimeout(late, limit.toNanos(), NANOSECONDS).join();
    thread.interrupt();
    return outcome;
  }

  /** Whether the caller is a workload that is being measured. */
  static boolean isRunningHere() {
    return IN_TRIAL.isBound();
  }

  private Candidate attempt(Workload workload, long size) {
    try (Workload.Trial trial = workload.prepare(engine, size)) {
      trial.run();
      if (trial.isRight()) {
        long nanos = time(trial);
        if (trial.isRight()) {
          return new Candidate(engine, Status.OK, Optional.of(Duration.ofNanos(nanos)), "", true);
        }
      }
      return out(Status.WRONG, "gave a wrong answer");
    } catch (Throwable e) { // Also such as an assertion's, or the caller would wait out the limit.
      return out(Status.FAILED, "failed: " + Objects.requireNonNullElse(e.getMessage(), e));
    }
  }

  private long time(Workload.Trial trial) {
    long least = engine.equals(Engine.JAVA) ? LEAST_JAVA_NANOS : LEAST_NANOS;
    long start = System.nanoTime();
    long best = window(trial);
    int steady = 0;
    for (long spent = System.nanoTime() - start;
        !result.isDone() && spent < BUDGET_NANOS && (spent < least || steady < STEADY_WINDOWS);
        spent = System.nanoTime() - start) {
      long median = window(trial);
      steady = median < best - best / 20 ? 0 : steady + 1;
      best = Math.min(best, median);
    }
    return Math.max(1, best);
  }

  /** The median of the last runs in one window. */
  private long window(Workload.Trial trial) {
    int runs = 0;
    long start = System.nanoTime();
    long before = start;
    do {
      trial.run();
      long after = System.nanoTime();
      samples[runs++ % samples.length] = after - before;
      before = after;
    } while (before - start < WINDOW_NANOS);
    int kept = Math.min(runs, samples.length);
    Arrays.sort(samples, 0, kept);
    return samples[(kept - 1) / 2];
  }

  private Candidate out(Status status, String reason) {
    return Candidate.out(engine, status, reason, true);
  }
}
