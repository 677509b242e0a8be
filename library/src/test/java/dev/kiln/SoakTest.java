package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.kiln.array.NdArray;
import dev.kiln.internal.runtime.QueueSet;
import dev.kiln.internal.runtime.SvmStorage;
import dev.kiln.parallel.Parallel;
import dev.kiln.source.Source;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each kind of work from 64 platform and virtual threads at once. */
@Tag("once")
class SoakTest {
  private static final int THREADS = 64;

  /** Growth counts from the end of the first few, which warm up the JVM, driver and pool. */
  private static final int ROUNDS = 10;

  private static final int WARM_ROUNDS = 3;

  /** A Java kernel has a program for each set of checks and each shape that its calls need. */
  private static final int MAX_VARIANTS = 8;

  private static final Source ADD =
      Source.of("kernel void add(global int* x, int more) { x[0] += more; }");

  /** One thread's part of one round. */
  private interface Work {
    void run(Context shared, int thread, int count, SplittableRandom random);
  }

  private static void launch(Context context, int thread, int count, SplittableRandom random) {
    try (Buffer<int[]> sum = context.allocate(Type.INT, 1)) {
      Launch launch = context.build(ADD).kernel("add").bind(sum, 0).over(1);
      int expected = 0;
      for (int i = 0; i < count; i++) {
        int more = random.nextInt();
        launch.set("more", more).run();
        expected += more;
      }
      assertThat(sum.toArray()).containsExactly(expected);
    }
  }

  private static void allocate(Context context, int thread, int count, SplittableRandom random) {
    Kernel add = context.build(ADD).kernel("add");
    for (int i = 0; i < count; i++) {
      int[] values = new int[1 + random.nextInt(1 << random.nextInt(16))];
      Arrays.fill(values, random.nextInt());
      try (Buffer<int[]> buffer = context.copyOf(values)) {
        add.bind(buffer, thread).over(1).run();
        values[0] += thread;
        if (i % 4 == 0) { // The others are closed with the launch still queued.
          assertThat(Arrays.mismatch(buffer.toArray(), values)).isEqualTo(-1);
        }
      }
    }
  }

  private static void open(Context shared, int thread, int count, SplittableRandom random) {
    for (int i = 0; i < count; i++) {
      try (var context = Context.open(shared.device())) {
        int value = random.nextInt();
        Buffer<int[]> x = context.copyOf(new int[] {value});
        context.build(ADD).kernel("add").bind(x, thread).over(1).submit().join();
        assertThat(x.toArray()).containsExactly(value + thread);
      }
    }
  }

  /** On arrays that travel, on kept ones, and past an array's end. */
  private static void callKernels(Context context, int thread, int count, SplittableRandom random) {
    Parallel device = Parallel.on(context);
    for (int call = 0; call < count; call++) {
      int[] values = random.ints(1 + random.nextInt(1 << random.nextInt(12))).toArray();
      int[] expected = Arrays.stream(values).map(value -> value + thread).toArray();
      switch (random.nextInt(3)) {
        case 0 -> addTo(device, values, values.length, thread);
        case 1 -> {
          try (var kept = device.keep(values)) {
            addTo(kept, values, values.length, thread);
          }
        }
        default -> {
          assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
              .isThrownBy(() -> addTo(device, values, values.length + 1, thread));
          continue;
        }
      }
      assertThat(Arrays.mismatch(values, expected)).isEqualTo(-1);
    }
  }

  private static void addTo(Parallel on, int[] values, int length, int more) {
    on.forEach(length, i -> values[i] += more);
  }

  /** Nothing is closed, so only the garbage collector finds the arrays. */
  private static void computeArrays(
      Context context, int thread, int count, SplittableRandom random) {
    for (int chain = 0; chain < count; chain++) {
      long[] values = random.longs(8 * 24).toArray();
      NdArray rows = NdArray.of(values, 8, 24).on(context);
      long[] sums = rows.times(thread + 2).sum(1).toArray(Type.LONG);
      for (int row = 0; row < sums.length; row++) {
        assertThat(sums[row])
            .isEqualTo((thread + 2) * Arrays.stream(values, 24 * row, 24 * row + 24).sum());
      }
    }
  }

  static final class Child {
    public static void main(String[] arguments) throws Exception {
      Device staged = Drivers.separateMemory();
      switch (arguments[0]) {
        case "launches" -> soak("launches", staged, 10_000_000, SoakTest::launch);
        case "allocations" -> {
          soak("staged allocations", staged, 1_000_000, SoakTest::allocate);
          soak("allocations", Drivers.device(), 1_000_000, SoakTest::allocate);
        }
        case "kernels" -> soak("Java kernels", staged, 1_000_000, SoakTest::callKernels);
        case "arrays" -> soak("array chains", staged, 100_000, SoakTest::computeArrays);
        default -> soak("contexts", staged, 10_000, SoakTest::open);
      }
    }
  }

  private static void soak(String name, Device device, int full, Work work) throws Exception {
    int count = Math.ceilDiv(Soak.scaled(full), THREADS * ROUNDS);
    FaultyDevice counted = FaultyDevice.around(device);
    long start = System.nanoTime();
    Footprint warm = null;
    try (var context = Context.open(counted.device())) {
      for (int round = 0; round < ROUNDS; round++) {
        warm = round == WARM_ROUNDS ? settledFootprint() : warm;
        runRound(context, round, count, work);
        System.gc(); // finds the dropped arrays
        context.finish();
        SvmStorage.releaseUnused();
        checkHandles(counted.driver().held(), name, count);
      }
      Footprint growth = settledFootprint().minus(warm);
      System.out.printf(
          "%,d %s in %d s; growth: %s; handles: %s%n",
          count * THREADS * ROUNDS,
          name,
          (System.nanoTime() - start) / 1_000_000_000,
          growth,
          counted.driver().held());
      assertThat(growth.heapKib()).isLessThan(1024);
      // In the allocations, each thread may take a staging block of 8 MiB and touch little of it.
      int blocks = name.endsWith("allocations") ? THREADS : 0;
      assertThat(growth.allocatedKib()).isLessThan((1 + blocks) * (8L << 10));
      // Resident memory also counts free gaps. A leak raises both.
      assertThat(growth.residentKib()).isLessThan(16 << 10);
      assertThat(Math.min(growth.allocatedKib(), growth.residentKib())).isLessThan(8 << 10);
      assertThat(growth.openFiles()).isLessThanOrEqualTo(0);
    }
    counted.forget();
    assertThat(counted.driver().held()).isEmpty();
  }

  private static void runRound(Context context, int round, int count, Work work) throws Exception {
    for (FutureTask<Boolean> task :
        IntStream.range(0, THREADS)
            .mapToObj(thread ->
                Soak.start(
                    thread,
                    () -> {
                      work.run(
                          context, thread, count, new SplittableRandom(round * THREADS + thread));
                      return true;
                    }))
            .toList()) {
      task.get();
    }
  }

  /** The threads that wait for futures stay a moment, and their stacks with them. */
  private static Footprint settledFootprint() throws InterruptedException {
    while (Thread.getAllStackTraces().keySet().stream()
        .anyMatch(t -> t.getName().equals("kiln-waiter"))) {
      Thread.sleep(50);
    }
    return Footprint.now();
  }

  private static void checkHandles(Map<String, Integer> held, String name, int count) {
    boolean arrays = name.equals("array chains");
    int programs = arrays || name.equals("Java kernels") ? MAX_VARIANTS : 1;
    // The two arrays of a chain may wait a few rounds for the garbage collector.
    int dropped = arrays ? 2 * count * THREADS * WARM_ROUNDS : 0;
    assertThat(held).containsEntry("CONTEXT", 1);
    assertThat(held.get("PROGRAM")).isBetween(1, programs);
    assertThat(held.getOrDefault("KERNEL", 0)).isLessThanOrEqualTo(programs);
    assertThat(held.get("COMMAND_QUEUE"))
        .as("three sets, and one for mapping")
        .isLessThanOrEqualTo(3 * QueueSet.MAX_QUEUES + 1);
    assertThat(held.getOrDefault("EVENT", 0)).isLessThanOrEqualTo(64 * held.get("COMMAND_QUEUE"));
    assertThat(held.getOrDefault("MEM_OBJECT", 0))
        .as("pooled, and staging of two sizes")
        .isLessThanOrEqualTo(64 + 2 * THREADS + 16 + dropped);
  }

  private static void inChild(String part) {
    Soak.run(ChildJvm.of(Child.class).fixedHeap(96).option("-XX:TieredStopAtLevel=1"), part);
  }

  @Test
  void virtualThreadsThatWaitForADeviceLeaveTheirCarriersToOthers() throws Exception {
    int waiting = 2 * Runtime.getRuntime().availableProcessors();
    var allWaiting = new CompletableFuture<Void>();
    var arrived = new AtomicInteger();
    FaultyDevice slow = FaultyDevice.around(Drivers.device());
    slow.driver()
        .beforeEachWait(() -> {
          if (arrived.incrementAndGet() == waiting) {
            allWaiting.complete(null);
          }
          allWaiting.join();
        });
    try (var context = Context.open(slow.device());
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Buffer<int[]> x = context.allocate(Type.INT, 1);
      x.fill(7);
      for (int i = 0; i < waiting; i++) {
        threads.execute(x.completion()::await);
      }
      try {
        allWaiting.get(1, TimeUnit.MINUTES);
      } finally {
        allWaiting.complete(null);
      }
      assertThat(x.toArray()).containsExactly(7);
    }
  }

  @Test
  void launches() {
    inChild("launches");
  }

  @Test
  void allocations() {
    inChild("allocations");
  }

  @Test
  void kernels() {
    inChild("kernels");
  }

  @Test
  void arrays() {
    inChild("arrays");
  }

  @Test
  void contexts() {
    inChild("contexts");
  }
}
