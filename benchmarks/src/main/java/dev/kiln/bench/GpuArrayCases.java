package dev.kiln.bench;

import static dev.kiln.Type.DOUBLE;
import static dev.kiln.Type.FLOAT;

import dev.kiln.Device;
import dev.kiln.array.NdArray;
import dev.kiln.array.Philox;
import dev.kiln.bench.ProcessPeer.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Work along axes, work by key and random numbers on one of NVIDIA's GPUs, beside CUB and PyTorch.
 * The peers make the same data, and their sample is the last element of the result.
 */
final class GpuArrayCases {
  private static final int SIDE = 1 << 14;
  private static final int N = SIDE * SIDE;
  private static final int GROUPS = 100_000;
  private static final Philox RANDOM = Philox.of(18);

  private final Run run;
  private final Device gpu;
  private final List<ProcessPeer> peers;
  private final float[] values = new float[N];

  private GpuArrayCases(Run run, Device gpu, List<ProcessPeer> peers) {
    this.run = run;
    this.gpu = gpu;
    this.peers = peers;
    IntStream.range(0, N)
        .parallel()
        .forEach(i -> values[i] = (OpsData.scrambled(i) >>> 8) * 0x1p-24f);
  }

  static void run(Run run, Device gpu) throws Exception {
    List<ProcessPeer> peers = ProcessPeer.start(List.of("CUB", "PyTorch"), gpu);
    try {
      var cases = new GpuArrayCases(run, gpu, peers);
      cases.axes();
      cases.keys();
      cases.draws();
    } finally {
      peers.forEach(ProcessPeer::close);
    }
  }

  /** The targets are PyTorch's milliseconds on an H100, over those wanted there. */
  private void axes() throws Exception {
    NdArray square = NdArray.of(values, SIDE, SIDE);
    compare("sum of columns", "SUM_OF_COLUMNS", 0.36 / 0.38, square, a -> a.sum(0));
    compare("sum of rows", "SUM_OF_ROWS", 0.36 / 0.38, square, a -> a.sum(1));
    compare("transposed copy", "TRANSPOSE", 2.2 / 0.8, square, a -> a.transpose().copy());
    compare("softmax of rows", "SOFTMAX", 0.84 / 0.8, square, AxisCases::softmax);
    compare("least in rows of 32", "LEAST", 3.36 / 0.45, square.reshape(-1, 32), a -> a.argMin(1));
  }

  private void compare(
      String name, String work, double target, NdArray input, UnaryOperator<NdArray> step)
      throws Exception {
    NdArray there = input.on(gpu);
    NdArray expected = step.apply(input).dense();
    NumPyRace.check(name, step.apply(there), expected);
    time(name, work, target, () -> step.apply(there), expected.reshape(-1).get(-1).doubleValue());
  }

  private void keys() throws Exception {
    int[] keys = new int[N];
    int[] sorted = new int[N];
    IntStream.range(0, N)
        .parallel()
        .forEach(i -> {
          keys[i] = Integer.remainderUnsigned(OpsData.scrambled(i), GROUPS);
          sorted[i] = (int) ((long) i * GROUPS / N);
        });
    NdArray a = NdArray.of(values).on(gpu);
    NdArray b = NdArray.of(keys).on(gpu);
    NdArray c = NdArray.of(sorted).on(gpu);
    // These sums are exact in doubles, whatever their order.
    compare(
        "sum by sorted key",
        "SUM_BY_SORTED_KEY",
        1.1,
        () -> a.sumBy(c, GROUPS),
        sums(values, sorted));
    compare("sum by key", "SUM_BY_KEY", 2, () -> a.sumBy(b, GROUPS), sums(values, keys));
    compare(
        "unique of sorted",
        "UNIQUE",
        1,
        c::unique,
        IntStream.range(0, GROUPS).asDoubleStream().toArray());
    double[] top =
        IntStream.range(0, N)
            .parallel()
            .filter(i -> values[i] > 0.9999f)
            .mapToDouble(i -> -values[i])
            .sorted()
            .limit(100)
            .map(x -> -x)
            .toArray();
    compare("greatest 100", "GREATEST", 6.35, () -> a.greatest(100, 0), top);
  }

  private static double[] sums(float[] values, int[] keys) {
    double[] sums = new double[GROUPS];
    for (int i = 0; i < N; i++) {
      sums[keys[i]] += values[i];
    }
    return sums;
  }

  private void compare(
      String name, String work, double target, Supplier<NdArray> ours, double[] expected)
      throws Exception {
    Run.check(Arrays.equals(ours.get().toArray(DOUBLE), expected), name);
    time(name, work, target, ours, expected[expected.length - 1]);
  }

  /** PyTorch's generator gives other numbers, so ours are checked against the single ones. */
  private void draws() throws Exception {
    Philox there = RANDOM.on(gpu);
    float[] uniform = there.uniform(FLOAT, N).slice(0, 0, N, 9973).toArray(FLOAT);
    float[] normal = there.normal(FLOAT, N).slice(0, 0, N, 9973).toArray(FLOAT);
    for (int i = 0; i < uniform.length; i++) {
      Run.check(uniform[i] == RANDOM.uniformFloat(9973L * i), "uniform floats");
      Run.check(normal[i] == RANDOM.normalFloat(9973L * i), "normal floats");
    }
    time("uniform floats", "UNIFORM", 1.075, () -> there.uniform(FLOAT, N), null);
    time("normal floats", "NORMAL", 1.09, () -> there.normal(FLOAT, N), null);
  }

  private void time(
      String name, String work, double target, Supplier<NdArray> ours, @Nullable Double sample)
      throws Exception {
    for (ProcessPeer peer : peers) {
      Timing first = peer.time(work, N, 1);
      if (first != null) {
        Run.check(
            sample == null || Math.abs(first.sample() - sample) <= 1e-4 * sample,
            name + " by " + peer.name);
        Contender theirs = calls -> Objects.requireNonNull(peer.time(work, N, calls)).millis();
        double[] millis =
            Contender.race(run, List.of(Contender.of(() -> NumPyRace.finish(ours.get())), theirs));
        run.report(name + ", " + N, gpu.name(), peer.name, millis[0], millis[1], target);
      }
    }
  }
}
