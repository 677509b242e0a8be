package dev.kiln.bench;

import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Products and transforms on one of NVIDIA's GPUs, beside cuBLAS and cuFFT as PyTorch calls them.
 * The peer makes the same data, and its sample is the last number of the result.
 */
record GpuProductAndFftCases(Run run, Device gpu, ProcessPeer peer, NdArray numbers) {
  private static final int N = 1 << 27;
  private static final int SIDE = 4096;
  private static final double WITHIN_15_PERCENT = 1 / 1.15;

  static void run(Run run, Device gpu) throws Exception {
    for (ProcessPeer peer : ProcessPeer.start(List.of("PyTorch"), gpu)) {
      try (peer) {
        float[] values = new float[N];
        IntStream.range(0, N)
            .parallel()
            .forEach(i -> values[i] = (OpsData.scrambled(i) >>> 8) * 0x1p-24f - 0.5f);
        new GpuProductAndFftCases(run, gpu, peer, NdArray.of(values).on(Engine.JAVA)).compareAll();
      }
    }
  }

  /** The products' targets are 45, 40 and 400 TFLOP/s, as shares of what cuBLAS does on an H100. */
  private void compareAll() throws Exception {
    product(Type.FLOAT, 45 / 51.9);
    product(Type.DOUBLE, 40 / 60.9);
    product(Type.HALF, 400 / 743.0);
    compare(
        "matmul, float 8192 x 8192 x 1",
        "MATRIX_TIMES_VECTOR",
        WITHIN_15_PERCENT,
        a -> a.matmul(a.at(0, 0)),
        first(8192, 8192));
    transform("fft", "FFT_4096", a -> a.fft(1), 16384, 4096);
    transform("fft", "FFT_1000", a -> a.fft(1), 65536, 1000);
    transform("fft 2-D", "FFT_2D", a -> a.fft(0, 1), SIDE, SIDE);
    transform("fft 3-D", "FFT_3D", a -> a.fft(0, 1, 2), 256, 256, 256);
  }

  private void product(Type<?> type, double target) throws Exception {
    compare(
        "matmul, %s %d x %2$d x %2$d".formatted(type, SIDE),
        "PRODUCT_" + type,
        target,
        both -> both.at(0, 0).matmul(both.at(0, 1)),
        first(2, SIDE, SIDE).astype(type));
  }

  private void transform(String what, String task, UnaryOperator<NdArray> work, long... shape)
      throws Exception {
    long[] parts = Arrays.copyOf(shape, shape.length + 1);
    parts[shape.length] = 2;
    compare(
        ProductAndFftCases.nameOf(what, Type.FLOAT2, shape),
        task,
        WITHIN_15_PERCENT,
        a -> work.apply(a.asComplex()).asParts(),
        first(parts));
  }

  private NdArray first(long... shape) {
    return numbers.slice(0, 0, Arrays.stream(shape).reduce(1, Math::multiplyExact)).reshape(shape);
  }

  /** The JVM's result, which other kernels give, is the one that both must agree with. */
  private void compare(
      String name, String task, double target, UnaryOperator<NdArray> work, NdArray input)
      throws Exception {
    NdArray there = input.on(gpu);
    NdArray expected = work.apply(input).reshape(-1);
    double share = input.type().equals(Type.HALF) ? 2e-3 : 2e-5;
    double tolerance = share * expected.abs().max().get().doubleValue();
    NdArray errors = work.apply(there).on(Engine.JAVA).reshape(-1).minus(expected).abs();
    Run.check(errors.max().get().doubleValue() <= tolerance, name);
    double sample = Objects.requireNonNull(peer.time(task, N, 1)).sample();
    double last = expected.get(expected.size() - 1).doubleValue();
    Run.check(Math.abs(sample - last) <= tolerance, name + " by " + peer.name);
    Contender ours = Contender.of(() -> NumPyRace.finish(work.apply(there)));
    Contender theirs = calls -> Objects.requireNonNull(peer.time(task, N, calls)).millis();
    double[] millis = Contender.race(run, List.of(ours, theirs));
    run.report(name, gpu.name(), peer.name, millis[0], millis[1], target);
  }
}
