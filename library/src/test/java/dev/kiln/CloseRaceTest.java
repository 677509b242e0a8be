package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Closing something that other threads are using gives them an exception, and never a crash. */
class CloseRaceTest {
  private static final Source TOUCH =
      Source.of("kernel void touch(global int* x) { x[get_global_id(0)] = 1; }");

  @OnEachVariant
  void closingDuringUse(Device device) throws Exception {
    int[] data = new int[600_000];
    for (int round = 0; round < 12; round++) {
      try (var threads = Executors.newCachedThreadPool();
          var context = Context.open(device)) {
        Buffer<int[]> buffer = context.allocate(Type.INT, data.length);
        PinnedBuffer<int[]> pinned = context.allocatePinned(Type.INT, 20_000);
        Launch touch = context.build(TOUCH).kernel("touch").bind(buffer).over(64);
        List<Runnable> uses =
            List.of(
                () -> buffer.write(data),
                () -> buffer.read(new int[data.length]),
                () -> touch.submit().join(),
                () -> {
                  pinned.memory().fill((byte) 1);
                  pinned.upload().await();
                });
        var busy = new CountDownLatch(uses.size());
        List<Future<RuntimeException>> ends = new ArrayList<>();
        for (Runnable use : uses) {
          ends.add(
              threads.submit(
                  () -> {
                    try {
                      use.run();
                      busy.countDown();
                      while (true) {
                        use.run();
                      }
                    } catch (RuntimeException e) {
                      busy.countDown();
                      return e;
                    }
                  }));
        }
        busy.await();
        if (round % 2 == 0) {
          context.close();
        } else {
          buffer.close();
          pinned.close();
        }
        for (Future<RuntimeException> end : ends) {
          assertThat(end.get()).isInstanceOf(IllegalStateException.class);
        }
      }
    }
  }
}
