package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Matrix products beside CLBlast and NumPy's BLAS, and Fourier transforms beside NumPy's. */
record ProductAndFftCases(NumPyRace race, CaseList cases) {
  /** OpenBLAS is written in assembly for each processor. */
  private static final double BESIDE_BLAS = 0.5;

  private static final double BESIDE_CLBLAST = 2;

  private static final String FIND_BLAS =
      "import numpy; print(*{line.split()[-1] for line in open('/proc/self/maps') if 'blas' in line})";

  void add() {
    cases.add("matmul: which BLAS", ProductAndFftCases::noteBlas);
    addProduct(Type.FLOAT, 1024, 1024, 1024, true);
    addProduct(Type.DOUBLE, 1024, 1024, 1024, true);
    addProduct(Type.FLOAT, 4096, 4096, 1, false);
    Type<?> complex = Type.FLOAT.vector(2);
    addTransform("fft", "fft(a)", NdArray::fft, complex, 256, 4096);
    addTransform("fft", "fft(a)", NdArray::fft, complex, 1024, 1000);
    addTransform("fft 2-D", "fftn(a)", a -> a.fft(0, 1), complex, 1024, 1024);
    addTransform("fft 3-D", "fftn(a)", a -> a.fft(0, 1, 2), complex, 128, 128, 128);
    if (!race.run.quick) {
      addProduct(Type.FLOAT, 1009, 997, 1013, true);
      addProduct(Type.FLOAT, 100_003, 32, 8, false);
      addProduct(Type.FLOAT, 32, 100_003, 32, false);
      addProduct(Type.FLOAT, 31, 33, 35, true);
      addTransform("fft", "fft(a)", NdArray::fft, Type.DOUBLE.vector(2), 1 << 20);
      addTransform("fft", "fft(a)", NdArray::fft, complex, 256, 1009);
      addTransform("fft", "fft(a)", NdArray::fft, complex, 1024);
      addTransform("real fft", "rfft(a)", NdArray::realFft, Type.FLOAT, 1024, 1024);
    }
  }

  private static void noteBlas() throws IOException {
    Process python = new ProcessBuilder("/usr/bin/python3", "-c", FIND_BLAS).start();
    try (var output = python.inputReader()) {
      Run.note("NumPy's BLAS is " + output.readLine());
    }
  }

  private void addProduct(Type<?> type, int rows, int depth, int columns, boolean withClBlast) {
    String name = "matmul, %s %d x %d x %d".formatted(type, rows, depth, columns);
    cases.add(
        name,
        () -> {
          NdArray a = random(type, rows, depth);
          NdArray b = random(type, depth, columns);
          race.compare(name, "a @ b", BESIDE_BLAS, both -> both[0].matmul(both[1]), a, b);
          for (Device device : withClBlast ? race.run.devices() : List.<Device>of()) {
            try (var context = Context.open(device)) {
              compareWithClBlast(name, a.on(context), b.on(context), context);
            }
          }
        });
  }

  private void compareWithClBlast(String name, NdArray a, NdArray b, Context context)
      throws Exception {
    try (var peer = new ClBlast(a, b)) {
      peer.run();
      Run.check(a.matmul(b).minus(peer.product).abs().max().get().doubleValue() < 0.01, name);
      Run.Task kiln =
          () -> {
            var _ = a.matmul(b);
            context.finish();
          };
      double[] millis =
          Contender.race(race.run, List.of(Contender.of(kiln), Contender.of(peer::run)));
      race.run.report(
          name, context.device().name(), "CLBlast", millis[0], millis[1], BESIDE_CLBLAST);
    }
  }

  private void addTransform(
      String what, String formula, UnaryOperator<NdArray> work, Type<?> type, long... shape) {
    String name = nameOf(what, type, shape);
    cases.add(
        name,
        () ->
            race.compare(name, "np.fft." + formula, 1, a -> work.apply(a[0]), random(type, shape)));
  }

  static String nameOf(String what, Type<?> type, long... shape) {
    String sides = Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    return "%s, %s %s".formatted(what, type, sides);
  }

  private static NdArray random(Type<?> type, long... shape) {
    long count = type.lanes() * Arrays.stream(shape).reduce(1, Math::multiplyExact);
    double[] values = new SplittableRandom(count).doubles(count, -1, 1).toArray();
    return NdArray.of(Type.DOUBLE.vector(type.lanes()), values, shape).astype(type).dense();
  }
}
