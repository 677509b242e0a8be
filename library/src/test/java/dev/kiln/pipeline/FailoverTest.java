package dev.kiln.pipeline;

import static dev.kiln.pipeline.Arithmetic.affine;
import static dev.kiln.pipeline.Arithmetic.input;
import static dev.kiln.pipeline.Arithmetic.ints;
import static dev.kiln.pipeline.Arithmetic.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceLostException;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.FaultyDevice;
import dev.kiln.OpenClException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("once")
@Timeout(600)
class FailoverTest {
  /** Large enough for transfers to take their own queues. */
  private static final int LENGTH = 17 * 1024;

  private final Port<int[]> in = ints(LENGTH);
  private final Port<int[]> middle = ints(LENGTH);
  private final Port<int[]> out = ints(LENGTH);
  private final List<Notice> notices = new CopyOnWriteArrayList<>();
  private final List<Long> delivered = new ArrayList<>();

  private Plan twoStagesOn(Device device, Engine... candidates) {
    return Pipeline.accepting(in)
        .with(Settings.DEFAULT.candidates(candidates).onNotice(notices::add).inFlight(2))
        .then(affine("triple", in, middle, 3, 0).on(device))
        .then(affine("plus", middle, out, 1, 5).on(device));
  }

  private void check(Item item) {
    int[] expected = Arrays.stream(input(item.number(), LENGTH)).map(x -> 3 * x + 5).toArray();
    assertThat(Arrays.mismatch(item.toArray(out), expected)).isEqualTo(-1);
    delivered.add(item.number());
  }

  /** Fails the first driver call, then the second, and so on, once or for good. */
  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "true, true"})
  void aFaultAtAnyCallLosesNoItemAndNoHandle(boolean separateMemory, boolean lost) {
    FaultyDevice faulty =
        FaultyDevice.around(separateMemory ? Drivers.separateMemory() : Drivers.device());
    int failovers = 0;
    for (int position = 0; position == 0 || faulty.driver().hasFailed(); position++) {
      faulty.driver().failAt(position, lost);
      delivered.clear();
      notices.clear();
      Pipeline pipeline = null;
      try {
        pipeline = twoStagesOn(faulty.device(), Engine.JAVA).start(this::check);
      } catch (OpenClException refusedToStart) {
        assertThat(faulty.driver().hasFailed()).isTrue();
      }
      if (pipeline != null) {
        try (Pipeline running = pipeline) {
          IntStream.range(0, 3).forEach(i -> submit(running, in, i));
        }
        assertThat(delivered).as("fault at call %d", position).containsExactly(0L, 1L, 2L);
        assertThat(notices).hasSize(pipeline.engines().contains(Engine.JAVA) ? 1 : 0);
        failovers += notices.size();
      }
      faulty.forget();
      assertThat(faulty.driver().held()).as("fault at call %d", position).isEmpty();
    }
    assertThat(failovers).isGreaterThan(10);
  }

  @Test
  void itemsMoveDownTheCandidatesAsEachFails() {
    FaultyDevice first = FaultyDevice.around(Drivers.device());
    FaultyDevice second = FaultyDevice.around(Drivers.device());
    Device last = Drivers.of("rusticl").getFirst();
    try (var pipeline =
        twoStagesOn(first.device(), first.device(), second.device(), last).start(this::check)) {
      for (int i = 0; i < 30; i++) {
        submit(pipeline, in, i);
        if (i == 10 || i == 20) {
          (i == 10 ? first : second).driver().failAt(3, true);
        }
      }
      pipeline.close();
      assertThat(pipeline.engines()).containsExactly(last);
    }
    assertThat(delivered).isEqualTo(LongStream.range(0, 30).boxed().toList());
    assertThat(notices).extracting(Notice::engine).containsExactly(first.device(), second.device());
    assertThat(notices.getLast().message())
        .contains("triple, plus", last.name(), "CL_DEVICE_NOT_AVAILABLE");
  }

  @Test
  void aStageWithStateFailsWithTheItemAndTheCause() {
    FaultyDevice faulty = FaultyDevice.around(Drivers.device());
    Pipeline pipeline =
        Pipeline.accepting(in)
            .then(Arithmetic.runningSum("sum", in, out).on(faulty.device()))
            .start();
    for (int i = 0; i < 4; i++) {
      pipeline.process(_ -> {}, Item::number).join();
    }
    faulty.driver().failAt(0, true);
    CompletableFuture<Long> doomed = pipeline.process(_ -> {}, Item::number);
    assertThatThrownBy(pipeline::close)
        .hasMessageStartingWith("item 4 failed in stage sum")
        .hasCauseInstanceOf(DeviceLostException.class);
    assertThatThrownBy(doomed::join).hasCauseInstanceOf(PipelineException.class);
    assertThat(faulty.driver().held()).isEmpty();
  }

  @Test
  void theWatchdogReportsAStalledDevice() {
    FaultyDevice faulty = FaultyDevice.around(Drivers.device());
    var stalled = new CompletableFuture<Notice>();
    var gate = new Semaphore(0);
    try (var pipeline =
        twoStagesOn(faulty.device())
            .with(Settings.DEFAULT.stallLimit(Duration.ofMillis(50)).onNotice(stalled::complete))
            .start(this::check)) {
      faulty.driver().beforeEachWait(gate::acquireUninterruptibly);
      submit(pipeline, in, 0);
      assertThat(stalled.join().kind()).isEqualTo(Notice.Kind.STALLED);
      assertThat(stalled.join().message()).contains("item 0", faulty.device().name());
      gate.release(1000);
    }
    assertThat(delivered).containsExactly(0L);
  }
}
