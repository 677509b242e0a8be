package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Launches, allocations and contexts from 64 platform and virtual threads at once. The full soak,
 * {@code KILN_SOAK=100}, makes 10 million, 1 million and 10,000 of them; the default is a
 * hundredth.
 */
@Tag("once")
class SoakTest {
  private static final int PERCENT =
      Integer.parseInt(System.getenv().getOrDefault("KILN_SOAK", "1"));
  private static final int THREADS = 64;
  private static final Source ADD =
      Source.of("kernel void add(global int* x, int more) { x[0] += more; }");

  private static void onAllThreads(IntConsumer work) throws Exception {
    List<FutureTask<Void>> tasks = new ArrayList<>();
    for (int t = 0; t < THREADS; t++) {
      int number = t;
      tasks.add(new FutureTask<>(() -> work.accept(number), null));
      (t % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual()).start(tasks.getLast());
    }
    for (FutureTask<Void> task : tasks) {
      task.get(5L * PERCENT, TimeUnit.MINUTES);
    }
  }

  private static int share(int ofFullSoak) {
    return Math.ceilDiv(ofFullSoak / 100 * PERCENT, THREADS);
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  @Test
  void launches() throws Exception {
    try (var context = Context.open(Drivers.device())) {
      Kernel add = context.build(ADD).kernel("add");
      long before = heapInUse();
      onAllThreads(
          thread -> {
            Buffer<int[]> sum = context.allocate(Type.INT, 1);
            Launch launch = add.bind(sum, 0).over(1);
            int expected = 0;
            for (int i = 0; i < share(10_000_000); i++) {
              launch.set("more", i + thread).run();
              expected += i + thread;
            }
            assertThat(sum.toArray()).containsExactly(expected);
          });
      assertThat(heapInUse() - before).isLessThan(4 << 20);
    }
  }

  @Test
  void allocations() throws Exception {
    FaultyDevice counted = FaultyDevice.around(Drivers.separateMemory());
    try (var context = Context.open(counted.device())) {
      Kernel add = context.build(ADD).kernel("add");
      onAllThreads(
          thread -> {
            var random = new SplittableRandom(thread);
            for (int i = 0; i < share(1_000_000); i++) {
              int[] values = new int[1 << random.nextInt(16)];
              Arrays.fill(values, i);
              try (Buffer<int[]> buffer = context.copyOf(values)) {
                add.bind(buffer, thread).over(1).run();
                values[0] += thread;
                // The others are closed with the launch still queued.
                assertThat(i % 4 != 0 || Arrays.equals(buffer.toArray(), values)).isTrue();
              }
            }
          });
      assertThat(counted.driver().held().get("MEM_OBJECT"))
          .as("pooled and staging")
          .isLessThan(64 + 4 * THREADS);
      assertThat(counted.driver().held().getOrDefault("EVENT", 0)).isLessThanOrEqualTo(3 * 64);
    }
    counted.forget();
    assertThat(counted.driver().held()).isEmpty();
  }

  @Test
  void contexts() throws Exception {
    FaultyDevice counted = FaultyDevice.around(Drivers.device());
    onAllThreads(
        thread -> {
          for (int i = 0; i < share(10_000); i++) {
            try (var context = Context.open(counted.device())) {
              Buffer<int[]> x = context.copyOf(new int[] {i});
              context.build(ADD).kernel("add").bind(x, thread).over(1).submit().join();
              assertThat(x.toArray()).containsExactly(i + thread);
            }
          }
        });
    assertThat(counted.driver().held())
        .containsEntry("CONTEXT", 1)
        .containsEntry("PROGRAM", 1)
        .doesNotContainKeys("EVENT", "KERNEL");
    counted.forget();
    assertThat(counted.driver().held()).isEmpty();
  }

  @Test
  void anInterruptCostsNoResultAndIsNotSwallowed() throws Exception {
    try (var context = Context.open(Drivers.separateMemory())) {
      onAllThreads(
          thread -> {
            int[] values = new SplittableRandom(thread).ints(300_000).toArray();
            Thread.currentThread().interrupt();
            try (Buffer<int[]> buffer = context.copyOf(values)) {
              context.build(ADD).kernel("add").bind(buffer, 0).over(1).run();
              assertThat(Arrays.mismatch(buffer.toArray(), values)).isEqualTo(-1);
            }
            assertThat(Thread.interrupted()).isTrue();
          });
    }
  }
}
