package dev.kiln.bench;

import static dev.kiln.Type.DOUBLE;
import static dev.kiln.Type.FLOAT;

import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.array.NdArray;
import dev.kiln.array.Philox;
import dev.kiln.array.Statistic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/** Work by key, quantiles, the greatest few, and random numbers. */
record KeyCases(NumPyRace race, CaseList cases) {
  private static final Philox RANDOM = Philox.of(18);

  /** On two cores, keys and random numbers should take half of NumPy's time. */
  void add() {
    addLength(1 << 22, 100_000, 2);
    if (!race.run.quick) {
      addLength(10_007, 101, 1);
    }
  }

  private void addLength(int n, int groups, double target) {
    NdArray values = RANDOM.uniform(FLOAT, n);
    NdArray keys = RANDOM.integers(0, groups, n);
    NdArray sorted = keys.sort();
    String sums = "np.bincount(b, a, " + groups + ")";
    add("sum by key", sums, target, values, keys, (a, b) -> a.sumBy(b, groups));
    add("sum by sorted key", sums, target, values, sorted, (a, b) -> a.sumBy(b, groups));
    add(
        "mean by 16 keys",
        "np.bincount(b, a) / np.bincount(b)",
        target,
        values,
        RANDOM.integers(0, 16, n),
        (a, b) -> a.groupBy(b, 16).reduce(Statistic.MEAN));
    add(
        "unique with counts",
        "np.unique(b, return_counts=True)[1]",
        target,
        values,
        keys,
        (_, b) -> b.uniqueCounts().counts());
    add(
        "sorted search",
        "np.searchsorted(b, a)",
        target,
        keys,
        keys.unique(),
        (a, b) -> b.searchSorted(a));
    add(
        "quartiles",
        "np.quantile(a, [0.25, 0.5, 0.75])",
        1,
        values,
        keys,
        (a, _) -> a.quantiles(new double[] {0.25, 0.5, 0.75}));
    add(
        "greatest 100",
        "np.sort(np.partition(a, -100)[-100:])[::-1]",
        target,
        values,
        keys,
        (a, _) -> a.greatest(100, 0));
    addDraw(
        "uniform floats",
        "random(%d, 'f4')",
        n,
        target,
        r -> r.uniform(FLOAT, n),
        RANDOM::uniformFloat);
    addDraw(
        "uniform doubles",
        "random(%d)",
        n,
        target,
        r -> r.uniform(DOUBLE, n),
        RANDOM::uniformDouble);
    addDraw(
        "normal floats",
        "standard_normal(%d, 'f4')",
        n,
        target,
        r -> r.normal(FLOAT, n),
        RANDOM::normalFloat);
    addDraw(
        "normal doubles",
        "standard_normal(%d)",
        n,
        target,
        r -> r.normal(DOUBLE, n),
        RANDOM::normalDouble);
    addDraw(
        "random integers",
        "integers(0, 1000, %d, 'i4')",
        n,
        target,
        r -> r.integers(0, 1000, n),
        i -> RANDOM.integer(i, 0, 1000));
  }

  private void add(
      String what,
      String formula,
      double target,
      NdArray a,
      NdArray b,
      BinaryOperator<NdArray> work) {
    String name = what + ", " + a.size();
    cases.add(
        name, () -> race.compare(name, formula, target, in -> work.apply(in[0], in[1]), a, b));
  }

  /** NumPy's generator gives other numbers, so ours are checked against the single ones. */
  private void addDraw(
      String what,
      String call,
      int n,
      double target,
      Function<Philox, NdArray> draw,
      LongToDoubleFunction single) {
    String name = what + ", " + n;
    cases.add(
        name,
        () -> {
          List<Contender> contenders = new ArrayList<>();
          for (Engine engine : race.engines()) {
            Philox there = RANDOM.on(engine);
            NdArray found = draw.apply(there).on(Engine.JAVA);
            for (int i = n - 1; i >= 0; i -= 997) {
              Run.check(found.get(i).doubleValue() == single.applyAsDouble(i), name);
            }
            contenders.add(
                Contender.of(() -> draw.apply(there).context().ifPresent(Context::finish)));
          }
          race.time(name, "rng." + call.formatted(n), target, contenders);
        });
  }
}
