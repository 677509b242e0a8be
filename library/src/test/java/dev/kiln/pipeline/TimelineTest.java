package dev.kiln.pipeline;

import static dev.kiln.pipeline.Arithmetic.affine;
import static dev.kiln.pipeline.Arithmetic.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Drivers;
import dev.kiln.Span;
import dev.kiln.TestDriver;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final Port<int[]> in = ints(17 * 1024);
  private final Port<int[]> out = ints(17 * 1024);
  private final Plan plan =
      Pipeline.accepting(in).then(affine("double", in, out, 2, 0).on(Drivers.separateMemory()));

  @Test
  void eachQueueIsATrackAndTheSlowestIsTheBottleneck() {
    List<Span> spans = new ArrayList<>();
    Stage dawdle =
        Stage.named("dawdle")
            .reads(out)
            .writes(ints(1))
            .java(_ -> LockSupport.parkNanos(500_000_000));
    long start = System.nanoTime();
    Pipeline pipeline = plan.then(dawdle).with(Settings.DEFAULT.traced(spans::add)).start();
    try (pipeline) {
      IntStream.range(0, 4).forEach(i -> Arithmetic.submit(pipeline, in, i));
    }
    long end = System.nanoTime();

    for (String queue : List.of("upload", "compute", "download")) {
      assertThat(spans)
          .filteredOn(span -> span.track().endsWith(": " + queue) && span.label().equals("double"))
          .hasSize(4);
    }
    assertThat(spans).allSatisfy(span -> assertThat(span.startNanos()).isBetween(start, end));
    Statistics statistics = pipeline.statistics();
    assertThat(statistics.items()).isEqualTo(4);
    assertThat(statistics.steps())
        .extracting(Statistics.Step::name)
        .containsExactlyInAnyOrder(
            "input", "upload for double", "double", "download for double", "dawdle", "consumer");
    assertThat(statistics.bottleneck()).isEqualTo("Java: dawdle");
    assertThat(statistics.latency().median())
        .isBetween(Duration.ofMillis(480), statistics.latency().max());
    assertThat(statistics.itemsPerSecond()).isBetween(4e9 / (end - start), 2.0);
  }

  @Test
  void nothingIsTimedUnlessAsked() {
    try (Pipeline pipeline = plan.start()) {
      assertThatIllegalStateException()
          .isThrownBy(pipeline::statistics)
          .withMessageContaining("timed()");
    }
  }

  @Test
  void aTraceKeepsNamesAsTextAndOverlapsApart() throws IOException {
    var text = new StringWriter();
    try (var trace = new ChromeTrace(text)) {
      long now = System.nanoTime();
      trace.accept(new Span("t", Span.Kind.HOST, "a\"\\\né", "", now, 1500, 0));
      trace.accept(new Span("t", Span.Kind.HOST, "b", "", now + 1000, 1, 0));
    }
    assertThat(text.toString())
        .contains(
            "\"tid\":1,\"name\":\"a\\u0022\\u005c\\u000a\\u00e9\"",
            "\"dur\":1.500",
            "\"tid\":2,\"name\":\"b\"")
        .endsWith("]}\n");
  }

  @Test
  void aTraceThatCannotBeWrittenFailsOnlyItsClose() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    var trace = new ChromeTrace(closed);
    try (var context = Context.open(List.of(Drivers.device()), trace)) {
      assertThat(context.copyOf(new int[] {1}).toArray()).containsExactly(1);
    }
    assertThatIOException().isThrownBy(trace::close);
  }

  @Test
  void flightRecorderSeesBuildsTransfersAndLaunches() throws IOException {
    Path file = TestDriver.scratch().resolve("kiln.jfr");
    try (var recording = new Recording()) {
      recording.start();
      try (Pipeline pipeline = plan.start()) {
        Arithmetic.submit(pipeline, in, 0);
      }
      recording.dump(file);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    assertThat(events)
        .extracting(event -> event.getEventType().getName())
        .contains("dev.kiln.Build", "dev.kiln.Transfer", "dev.kiln.Launch");
    assertThat(events)
        .filteredOn(event -> event.hasField("kernel"))
        .extracting(event -> event.getString("kernel"))
        .containsExactly("affine");
  }

  @Test
  void anObserverThatClosesWhatIsInUseIsRefused() {
    var toClose = new AtomicReference<Runnable>();
    Consumer<Span> observer =
        _ -> Optional.ofNullable(toClose.getAndSet(null)).ifPresent(Runnable::run);
    try (var context = Context.open(List.of(Drivers.device()), observer)) {
      Buffer<int[]> buffer = context.copyOf(new int[] {7});
      for (Runnable close : List.<Runnable>of(buffer::close, context::close)) {
        toClose.set(close);
        assertThatIllegalStateException()
            .isThrownBy(buffer::toArray)
            .withMessageContaining("observer");
      }
      assertThat(buffer.toArray()).containsExactly(7);
    }
  }
}
