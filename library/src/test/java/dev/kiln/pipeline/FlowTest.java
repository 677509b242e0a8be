package dev.kiln.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Drivers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("once")
@Timeout(120)
class FlowTest {
  private final Port<int[]> in = Arithmetic.ints(1);
  private final Port<int[]> out = Arithmetic.ints(1);
  private final Flow.Processor<Integer, Integer> doubler =
      Pipeline.accepting(in)
          .with(Settings.DEFAULT.inFlight(3))
          .then(Arithmetic.affine("double", in, out, 2, 0).on(Drivers.device()))
          .startProcessor(
              (value, item) -> item.copyFrom(in, value < 0 ? new int[2] : new int[] {value}),
              item -> item.toArray(out)[0]);

  /** Takes one result at a time, and cancels after {@code limit}. */
  private static final class Taker implements Flow.Subscriber<Integer> {
    final List<Integer> values = new CopyOnWriteArrayList<>();
    final CompletableFuture<Void> end = new CompletableFuture<>();
    final int limit;
    Flow.Subscription subscription;

    Taker(int limit) {
      this.limit = limit;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
      given.request(1);
    }

    @Override
    public void onNext(Integer value) {
      values.add(value);
      if (values.size() < limit) {
        subscription.request(1);
      } else {
        subscription.cancel();
      }
    }

    @Override
    public void onError(Throwable failure) {
      end.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      end.complete(null);
    }
  }

  private Taker stream(int... values) {
    var taker = new Taker(Integer.MAX_VALUE);
    try (var publisher = new SubmissionPublisher<Integer>()) {
      publisher.subscribe(doubler);
      doubler.subscribe(taker);
      IntStream.of(values).forEach(publisher::submit);
    }
    return taker;
  }

  @Test
  void allResultsArriveInOrderBeforeCompletion() {
    Taker taker = stream(IntStream.range(0, 500).toArray());
    taker.end.join();
    assertThat(taker.values).isEqualTo(IntStream.range(0, 500).mapToObj(i -> 2 * i).toList());
  }

  @Test
  void anErrorFollowsTheResultsBeforeIt() {
    Taker taker = stream(1, 2, -1, 4);
    assertThatThrownBy(taker.end::join).hasCauseInstanceOf(IllegalArgumentException.class);
    assertThat(taker.values).containsExactly(2, 4);
  }

  @Test
  void anEndlessPublisherIsHeldBackAndThenCancelled() {
    var sent = new AtomicInteger();
    var cancelled = new CompletableFuture<Void>();
    doubler.onSubscribe(
        new Flow.Subscription() {
          @Override
          public void request(long count) {
            for (long i = 0; i < count; i++) {
              doubler.onNext(sent.getAndIncrement());
            }
          }

          @Override
          public void cancel() {
            cancelled.complete(null);
          }
        });
    var taker = new Taker(10);
    doubler.subscribe(taker);
    cancelled.join();
    assertThat(taker.values).hasSize(10);
    assertThat(sent.get()).isLessThanOrEqualTo(13);
  }
}
