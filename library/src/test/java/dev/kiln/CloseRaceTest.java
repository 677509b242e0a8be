package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.SharedThings.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;

/**
 * Closing what other threads are using gives them an exception, and never a crash, a wrong result
 * or a leak. Interrupting them costs at most a pipeline's wait.
 */
class CloseRaceTest {
  private static final SplittableRandom RANDOM = new SplittableRandom(9);

  static final class Child {
    public static void main(String[] arguments) throws Exception {
      Thread.currentThread().interrupt(); // Discovery, too, has to see its waits through.
      List<Named<Device>> variants = Drivers.variants();
      assertThat(Thread.interrupted()).isTrue();
      int races = 0;
      for (int round = 0; round < Soak.scaled(100); round++) {
        for (Named<Device> variant : variants.subList(0, Soak.PERCENT > 1 ? 3 : 2)) {
          FaultyDevice counted = FaultyDevice.around(variant.getPayload());
          for (String thing : interruptAll(counted.device())) {
            closeDuringUse(counted.device(), thing);
            races++;
          }
          counted.forget();
          awaitNoHandles(counted);
        }
      }
      System.out.printf("%,d things closed while in use%n", races);
    }
  }

  /** A program may still be on its way to the disk. */
  private static void awaitNoHandles(FaultyDevice counted) throws InterruptedException {
    for (int i = 0; i < 3000 && !counted.driver().held().isEmpty(); i++) {
      Thread.sleep(10);
    }
    assertThat(counted.driver().held()).isEmpty();
  }

  private static void closeDuringUse(Device device, String name) throws Exception {
    try (var shared = new SharedThings(device)) {
      List<Use> users = shared.uses.stream().filter(use -> use.needs().contains(name)).toList();
      var busy = new CountDownLatch(users.size());
      List<FutureTask<RuntimeException>> ends = new ArrayList<>();
      for (Use use : users) {
        ends.add(Soak.start(RANDOM.nextInt(2), () -> repeatUntilItFails(use, busy)));
      }
      busy.await();
      LockSupport.parkNanos(RANDOM.nextInt(2_000_000));
      AutoCloseable thing = shared.things.get(name);
      FutureTask<Boolean> rival =
          Soak.start(
              RANDOM.nextInt(2),
              () -> {
                thing.close();
                return true;
              });
      thing.close();
      rival.get();
      for (int i = 0; i < ends.size(); i++) {
        assertThat(ends.get(i).get())
            .as("%s, when the %s was closed", users.get(i).name(), name)
            .isExactlyInstanceOf(IllegalStateException.class)
            .hasMessageContaining("closed");
      }
      shared.uses.stream().filter(use -> !users.contains(use)).forEach(use -> use.once().run());
    }
  }

  private static RuntimeException repeatUntilItFails(Use use, CountDownLatch busy) {
    try {
      use.once().run();
    } finally {
      busy.countDown();
    }
    try {
      while (true) {
        LockSupport.parkNanos(1); // Nothing preempts a virtual thread.
        use.once().run();
      }
    } catch (RuntimeException e) {
      return e;
    }
  }

  /** Returns the names of the things that the device has. */
  private static List<String> interruptAll(Device device) throws Exception {
    try (var shared = new SharedThings(device)) {
      List<Thread> threads = new CopyOnWriteArrayList<>();
      List<FutureTask<Boolean>> ends = new ArrayList<>();
      for (Use use : shared.uses) {
        ends.add(
            Soak.start(
                RANDOM.nextInt(2),
                () -> {
                  threads.add(Thread.currentThread());
                  return repeatInterrupted(use);
                }));
      }
      while (!ends.stream().allMatch(FutureTask::isDone)) {
        threads.forEach(Thread::interrupt);
        LockSupport.parkNanos(RANDOM.nextInt(500_000));
      }
      for (FutureTask<Boolean> end : ends) {
        end.get();
      }
      shared.uses.forEach(use -> use.once().run());
      return List.copyOf(shared.things.keySet());
    }
  }

  /** Half of the runs start out interrupted, and must end so. */
  private static boolean repeatInterrupted(Use use) {
    for (int i = 0; i < 6; i++) {
      if (i % 2 == 0) {
        Thread.currentThread().interrupt();
      }
      try {
        use.once().run();
      } catch (CancellationException e) {
        assertThat(use.needs()).as(use.name()).contains("pipeline");
      }
      assertThat(Thread.interrupted() || i % 2 == 1)
          .as(use.name() + " keeps the interrupt")
          .isTrue();
    }
    return true;
  }

  @Test
  void closingOrInterruptingDuringUse() {
    Soak.run(ChildJvm.of(Child.class).option("-XX:TieredStopAtLevel=1"));
  }
}
