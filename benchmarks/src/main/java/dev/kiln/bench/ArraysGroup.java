package dev.kiln.bench;

import static dev.kiln.Type.DOUBLE;
import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.LONG;

import dev.kiln.Type;
import dev.kiln.ops.Ops;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The other operations and element types of {@code ops}, called as most users do: on Java arrays,
 * with no engine named. The peer is the faster of the JDK's serial and parallel forms.
 */
final class ArraysGroup {
  private final Run run;
  private final int length;
  private final SplittableRandom random;

  private ArraysGroup(Run run, int length) {
    this.run = run;
    this.length = length;
    this.random = new SplittableRandom(length);
  }

  /** The JDK's way, over positions that are handed out serially or in parallel. */
  private interface Peer {
    Object apply(IntStream positions);
  }

  static void run(Run run) throws Exception {
    for (int length : run.quick ? List.of(300_007) : List.of(1_003, 300_007, 6_000_011)) {
      var group = new ArraysGroup(run, length);
      group.streams();
      group.sort(Type.CHAR, Arrays::sort, Arrays::parallelSort);
      group.sort(Type.SHORT, Arrays::sort, Arrays::parallelSort);
      group.sort(INT, Arrays::sort, Arrays::parallelSort);
      group.sort(LONG, Arrays::sort, Arrays::parallelSort);
      group.sort(FLOAT, Arrays::sort, Arrays::parallelSort);
      group.sort(DOUBLE, Arrays::sort, Arrays::parallelSort);
    }
  }

  private void streams() throws Exception {
    long[] longs = random.longs(length).toArray();
    double[] doubles = random.doubles(length).toArray();
    int[] positions = random.ints(length, 0, length).toArray();
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);

    var sum = Ops.of(Type.CHAR).sum();
    compare("sum, char", () -> sum.apply(bytes), all -> all.mapToLong(i -> bytes[i]).sum());
    var max = Ops.of(DOUBLE).max();
    compare(
        "max, double",
        () -> max.apply(doubles),
        all -> all.mapToDouble(i -> doubles[i]).max().orElseThrow());
    var argMin = Ops.of(LONG).argMin();
    compare(
        "position of min, long",
        () -> argMin.apply(longs),
        all -> (long) all.reduce((a, b) -> longs[b] < longs[a] ? b : a).orElseThrow());
    var map = Ops.of(DOUBLE).map(x -> x.sqrt().plus(x)).collect();
    compare(
        "map, double",
        () -> map.apply(doubles),
        all -> all.mapToDouble(i -> Math.sqrt(doubles[i]) + doubles[i]).toArray());
    var filter = Ops.of(LONG).filter(x -> x.greaterThan(0)).collect();
    compare(
        "filter, long",
        () -> filter.apply(longs),
        all -> all.mapToLong(i -> longs[i]).filter(x -> x > 0).toArray());
    var gather = Ops.of(INT).gather(LONG).collect();
    compare(
        "gather, long",
        () -> gather.apply(positions, longs),
        all -> all.mapToLong(i -> longs[positions[i]]).toArray());
  }

  private void compare(String name, Supplier<Object> kiln, Peer peer) throws Exception {
    Object[] results = new Object[2];
    report(
        name,
        run.raceInBatches(
            () -> results[0] = kiln.get(),
            () -> results[1] = peer.apply(IntStream.range(0, length)),
            () -> results[1] = peer.apply(IntStream.range(0, length).parallel())));
    Run.check(Objects.deepEquals(results[0], results[1]), name);
  }

  /** Short inputs take turns, since a branch predictor would learn a single one by heart. */
  private <A> void sort(Type<A> type, Consumer<A> serial, Consumer<A> parallel) throws Exception {
    int inputs = Math.max(1, 200_000 / length);
    A keys = type.newArray((long) inputs * length);
    for (int i = 0; i < inputs * length; i++) {
      switch (keys) {
        case byte[] all -> all[i] = (byte) random.nextInt();
        case short[] all -> all[i] = (short) random.nextInt();
        case int[] all -> all[i] = random.nextInt();
        case long[] all -> all[i] = random.nextLong();
        case float[] all -> all[i] = (float) random.nextGaussian();
        default -> Array.setDouble(keys, i, random.nextGaussian());
      }
    }
    var sort = Ops.sort(type);
    List<Consumer<A>> ways = List.of(array -> sort.apply(array), serial, parallel);
    List<A> sorted = ways.stream().map(_ -> type.newArray(length)).toList();
    var tasks = new Run.Task[ways.size()];
    Arrays.setAll(
        tasks,
        way ->
            () -> {
              for (int input = 0; input < inputs; input++) {
                System.arraycopy(keys, input * length, sorted.get(way), 0, length);
                ways.get(way).accept(sorted.get(way));
              }
            });
    report(
        "sort, " + type,
        Arrays.stream(run.raceInBatches(tasks)).map(all -> all / inputs).toArray());
    Run.check(Objects.deepEquals(sorted.get(0), sorted.get(1)), "sort");
  }

  private void report(String name, double[] millis) {
    run.report(name + ", " + length, "auto", "JDK", millis[0], Math.min(millis[1], millis[2]), 1);
  }
}
