package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** What the tests behind {@code ./soak} share. */
final class Soak {
  /** How much of the full soak to run. */
  static final int PERCENT = Integer.parseInt(System.getenv().getOrDefault("KILN_SOAK", "1"));

  /** Far more than a part takes, so that only a deadlock passes it. */
  static final Duration LIMIT = Duration.ofMinutes(3L + PERCENT / 2);

  private Soak() {}

  static int scaled(int full) {
    return (int) Math.ceilDiv((long) full * PERCENT, 100);
  }

  /** Starts a platform thread for an even number, and a virtual one for an odd one. */
  static <T> FutureTask<T> start(int number, Callable<T> work) {
    var task = new FutureTask<>(work);
    (number % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual()).start(task);
    return task;
  }

  /** Runs a child, which must end well, and shows what it has to say. */
  static void run(ChildJvm child, String... arguments) {
    ChildJvm.Result result = child.env("RUSTICL_ENABLE", "llvmpipe").within(LIMIT).run(arguments);
    assertThat(result.exit()).as(result.output()).isZero();
    System.out.print(result.output());
  }
}
