package dev.kiln.bench;

import dev.kiln.array.NdArray;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Element-wise steps and work along axes, on a matrix of floats. */
record AxisCases(NumPyRace race, CaseList cases) {
  /** On two cores, reductions should take half of NumPy's time, and all else no more than it. */
  private static final double REDUCTION = 2;

  void add() {
    boolean onGpu = !race.run.includesJava() && race.run.devices().stream().anyMatch(Run::isGpu);
    int side = onGpu ? 1 << 14 : 1 << 12;
    addShape(side, side, REDUCTION);
    add("least in rows", side * side / 32, 32, "a.argmin(1)", REDUCTION, a -> a.argMin(1));
    if (!race.run.quick) {
      addShape(1_000_003, 3, REDUCTION);
      addShape(1009, 997, REDUCTION);
      addShape(31, 33, 1);
    }
  }

  private void addShape(int rows, int columns, double target) {
    add("sum of columns", rows, columns, "a.sum(0)", target, a -> a.sum(0));
    add("sum of rows", rows, columns, "a.sum(1)", target, a -> a.sum(1));
    add("max of columns", rows, columns, "a.max(0)", target, a -> a.max(0));
    add("max of rows", rows, columns, "a.max(1)", target, a -> a.max(1));
    add("argMax of rows", rows, columns, "a.argmax(1)", target, a -> a.argMax(1));
    add("variance of columns", rows, columns, "a.var(0)", target, a -> a.variance(0));
    add("running sum of rows", rows, columns, "a.cumsum(1)", 1, a -> a.cumulativeSum(1));
    add("transposed copy", rows, columns, "a.T.copy()", 1, a -> a.transpose().copy());
    add("fused steps", rows, columns, "a * a * 3 + a", 1, a -> a.squared().times(3).plus(a));
    add(
        "softmax of rows",
        rows,
        columns,
        "(e := np.exp(a - a.max(1, keepdims=True))) / e.sum(1, keepdims=True)",
        1,
        AxisCases::softmax);
    add("sort of rows", rows, columns, "np.sort(a)", 1, NdArray::sort);
  }

  static NdArray softmax(NdArray rows) {
    NdArray powers = rows.minus(rows.max(1).newAxis(1)).exp();
    return powers.dividedBy(powers.sum(1).newAxis(1));
  }

  private void add(
      String what,
      int rows,
      int columns,
      String formula,
      double target,
      UnaryOperator<NdArray> work) {
    String name = "%s, %d x %d".formatted(what, rows, columns);
    cases.add(
        name,
        () -> race.compare(name, formula, target, in -> work.apply(in[0]), matrix(rows, columns)));
  }

  private static NdArray matrix(int rows, int columns) {
    var random = new SplittableRandom(18);
    float[] values = new float[rows * columns];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    return NdArray.of(values, rows, columns);
  }
}
