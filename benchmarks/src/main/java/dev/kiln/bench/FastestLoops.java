package dev.kiln.bench;

import dev.kiln.Engine;
import dev.kiln.bench.loops.Seeded;
import dev.kiln.parallel.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** {@code fastest()} against the best of the JVM and the run's devices, from 10 to 10^9 indices. */
final class FastestLoops {
  private static final double SETTLING_MILLIS = 2500;
  private static final int SETTLED_AT_ONCE = 100_000;

  private final Run run;

  FastestLoops(Run run) {
    this.run = run;
  }

  void addTo(CaseList cases) {
    for (int power = 1; power <= 9; power += run.quick ? 2 : 1) {
      int n = Math.powExact(10, power);
      String counting = "fastest: count with no data, 10^" + power;
      cases.add(counting, () -> count(counting, n));
      if (power < 9) { // Those arrays would take 8 GB.
        String scaling = "fastest: 2 * x + 1, 10^" + power;
        cases.add(scaling, () -> scale(scaling, n));
      }
    }
  }

  private void scale(String name, int n) throws Exception {
    float[] x = new Seeded().floats(n);
    float[] y = new float[n];
    compare(
        name,
        n,
        parallel -> parallel.forEach(n, i -> y[i] = 2 * x[i] + 1),
        () -> Arrays.fill(y, 0),
        () -> IntStream.range(0, n).parallel().filter(i -> y[i] == 2 * x[i] + 1).count(),
        n);
  }

  private void count(String name, int n) throws Exception {
    long[] hits = new long[1];
    compare(
        name,
        n,
        parallel -> hits[0] = parallel.count(n, i -> isInCircle(i)),
        () -> hits[0] = -1,
        () -> hits[0],
        IntStream.range(0, n).parallel().filter(FastestLoops::isInCircle).count());
  }

  private static boolean isInCircle(int i) {
    int x = (i * 0x9e3779b9) >>> 17;
    int y = ((i ^ (i >>> 13)) * 0x85ebca6b) >>> 17;
    return x * x + y * y < (1 << 30);
  }

  /** Times {@code call} on each engine, then spoils its result, calls it again and checks. */
  private void compare(
      String name,
      int n,
      Consumer<Parallel> call,
      Runnable spoil,
      LongSupplier outcome,
      long expected)
      throws Exception {
    List<Parallel> all = new ArrayList<>(List.of(Parallel.fastest(), Parallel.on(Engine.JAVA)));
    run.devices().forEach(device -> all.add(Parallel.on(device)));
    // It leaves the JVM only once a device would have repaid its start, and this times what
    // follows.
    for (double spent = 0; spent < SETTLING_MILLIS && n > SETTLED_AT_ONCE; ) {
      spent += Run.millis(() -> call.accept(all.getFirst()));
    }
    double[] millis =
        Contender.race(
            run, all.stream().map(each -> Contender.of(() -> call.accept(each))).toList());
    var chosen = new AtomicReference<>(Engine.JAVA);
    all.set(0, Parallel.fastest().reporting(report -> chosen.set(report.engine())));
    for (Parallel each : all) {
      spoil.run();
      call.accept(each);
      Run.check(outcome.getAsLong() == expected, name);
    }
    double best = Arrays.stream(millis).skip(1).min().orElseThrow();
    run.report(name, chosen.get().name(), Comparison.BEST_ENGINE, millis[0], best, 1 / 1.15);
  }
}
