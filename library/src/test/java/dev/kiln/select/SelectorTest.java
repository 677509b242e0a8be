package dev.kiln.select;

import static dev.kiln.select.ScriptedWorkload.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.internal.store.Store;
import dev.kiln.select.Candidate.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs made-up workloads on PoCL's two devices and Java. */
@Tag("once")
class SelectorTest {
  private final Device first = Drivers.of("pocl").get(0);
  private final Device second = Drivers.of("pocl").get(1);

  private static Selector among(Workload workload, Device... devices) {
    return Selector.standard()
        .forWorkload(workload)
        .requiring(d -> Optional.of("is not wanted").filter(_ -> !List.of(devices).contains(d)));
  }

  private static Candidate entry(Ranking ranking, Engine engine) {
    return ranking.candidates().stream().filter(c -> c.engine().equals(engine)).findAny().get();
  }

  @Test
  void twinsAreToldApartAndSizesHaveTheirOwnWinners() {
    var workload =
        new ScriptedWorkload((e, size) -> trial(e.equals(size < 100 ? Engine.JAVA : second), true));
    Selector selector = among(workload, first, second);

    assertThat(selector.size(10).fastest()).isEqualTo(Engine.JAVA);
    assertThat(selector.size(1000).fastest()).isEqualTo(second);
    assertThat(selector.size(1000).engine("cpu")).isEqualTo(second);
    assertThat(selector.size(10).best()).isIn(first, second);
    assertThat(selector.size(1100).rank().measured()).isFalse();
    assertThat(workload.prepared).hasSize(6);
  }

  @Test
  void aLoneGraphicsCardIsChosenUnmeasured() {
    Device card =
        Drivers.altered(
            first, Map.of("name", "card", "type", DeviceType.GPU, "unifiedMemory", false));
    Selector selector =
        Selector.standard()
            .onMeasuring(engine -> {
              throw new AssertionError("measured " + engine);
            });

    assertThat(selector.order(List.of(card, second), false)).containsExactly(card, second);
  }

  @Test
  void aWrongAnswerAnErrorAndATimeOutDisqualify() {
    var never = new CompletableFuture<Workload.Trial>();
    var workload =
        new ScriptedWorkload((engine, _) -> {
          if (engine.equals(second)) {
            throw new AssertionError("no luck");
          }
          return engine.equals(first) ? trial(true, false) : never.join();
        });
    Selector selector = among(workload, first, second).timeLimit(Duration.ofMillis(500));

    Ranking ranking = selector.rank();
    never.complete(trial(true, true));

    assertThat(Stream.of(first, second, Engine.JAVA).map(e -> entry(ranking, e).status()))
        .containsExactly(Status.WRONG, Status.FAILED, Status.TIMED_OUT);
    assertThatThrownBy(selector::fastest)
        .isInstanceOf(NoSuchElementException.class)
        .hasMessageContainingAll("wrong answer", "failed: no luck", "did not finish in 500 ms");
    assertThat(selector.timeLimit(Duration.ofSeconds(30)).fastest()).isEqualTo(Engine.JAVA);
  }

  @Test
  void anAnswerThatGoesWrongLaterIsCaughtAndTheTrialIsClosed() {
    var closed = new AtomicInteger();
    var workload =
        new ScriptedWorkload((_, _) ->
            new Workload.Trial() {
              long runs;

              @Override
              public void run() {
                runs++;
              }

              @Override
              public boolean isRight() {
                return runs == 1;
              }

              @Override
              public void close() {
                closed.incrementAndGet();
              }
            });
    workload.java = false;

    Ranking ranking = among(workload, first).rank();

    assertThat(entry(ranking, first).status()).isEqualTo(Status.WRONG);
    assertThat(entry(ranking, Engine.JAVA).reason()).isEqualTo("cannot do this job");
    assertThat(closed).hasValue(1);
  }

  @Test
  void onlyWhatIsNewOrDamagedIsMeasured() throws IOException {
    var workload = new ScriptedWorkload((engine, _) -> trial(engine.equals(second), true));
    workload.java = false;

    assertThat(among(workload, first).best()).isEqualTo(first);
    assertThat(among(workload, first, second).best()).isEqualTo(second);
    assertThat(workload.prepared).containsExactly(first, second);

    for (Store.Entry entry : Store.of("scores", 1).list()) {
      if (entry
          .key()
          .filter(k -> k.contains(workload.name()) && k.contains(first.id()))
          .isPresent()) {
        Files.writeString(entry.file(), "damaged");
      }
    }
    among(workload, first, second).rank();
    among(workload, second).refreshing().rank();
    workload.version++;
    among(workload, second).rank();
    assertThat(workload.prepared).containsExactly(first, second, first, second, second);
  }

  @Test
  void aScoreBelongsToOneDriverVersionAndAnErrorLapses() {
    var scores = new Scores(new ScriptedWorkload((_, _) -> null), 1, Duration.ofSeconds(1));
    scores.write(Candidate.out(first, Status.WRONG, "wrong", true), 0);
    scores.write(Candidate.out(second, Status.FAILED, "two\nlines", true), 0);

    assertThat(scores.read(first, 1L << 40)).isNotNull();
    assertThat(scores.read(Drivers.altered(first, Map.of("driverVersion", "9")), 0)).isNull();
    assertThat(scores.read(second, 60_000).reason()).isEqualTo("two\nlines");
    assertThat(scores.read(second, 3_600_000)).isNull();
  }

  @Test
  void threadsShareOneMeasurementAndAWorkloadMaySelect() {
    var inner = new ScriptedWorkload((_, _) -> trial(true, true));
    var outer = new ScriptedWorkload((_, _) -> trial(true, among(inner).fastest() != null));

    List<CompletableFuture<Engine>> choices =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(among(outer)::fastest, r -> new Thread(r).start()))
            .limit(4)
            .toList();

    assertThat(choices).allMatch(choice -> choice.join().equals(Engine.JAVA));
    assertThat(outer.prepared).hasSize(1);
  }

  @Test
  void everyUnmetRequirementIsAReason() {
    Device rusticl = Drivers.of("rusticl").getFirst();
    Selector selector =
        Selector.standard()
            .requiring(Requirement.doubles(), Requirement.images(), Requirement.compiler())
            .requiring(Requirement.version(1, 2), Requirement.language(1, 2))
            .requiring(Requirement.extension("cl_khr_fp64"), Requirement.memory(1 << 20));

    assertThat(selector.objection(first)).isEmpty();
    assertThat(selector.objection(rusticl)).contains("has no doubles and lacks cl_khr_fp64");
    assertThat(Requirement.version(2, 0).unmetBy(first).get())
        .startsWith("has OpenCL C")
        .endsWith("not 2.0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> selector.engine("llvmpipe"))
        .withMessageContaining("has no doubles");
    assertThatThrownBy(selector.requiring(Requirement.allocation(1L << 60))::best)
        .hasMessageContainingAll(first.name(), "room for one buffer, not " + (1L << 60));
  }

  @Test
  void aDeviceThatCutsLoopsShortIsUsedOnlyWhenNamed() {
    Device rusticl = Drivers.of("rusticl").getFirst();
    Selector selector =
        Selector.standard()
            .requiring(device -> Optional.of("is another").filter(_ -> !device.equals(rusticl)));

    assertThat(Devices.preferred()).doesNotContain(rusticl);
    assertThatThrownBy(selector::best).hasMessageContaining("ends loops after 65,535 turns");
    assertThatThrownBy(() -> selector.engine("cpu")).hasMessageContaining("only when named");
    assertThat(selector.engine("auto")).isEqualTo(Engine.JAVA);
    assertThat(selector.engine("llvmpipe")).isEqualTo(rusticl);
  }

  @Test
  void usersNameEnginesInManyWays() {
    Selector selector = Selector.standard();

    assertThat(selector.engine(" Java ")).isEqualTo(Engine.JAVA);
    assertThat(selector.engine("" + Devices.all().indexOf(second))).isEqualTo(second);
    assertThat(selector.engine(second.id())).isEqualTo(second);
    assertThat(selector.engine("PTHREAD")).isEqualTo(first);
    for (String spec : List.of("", "15", "gpu", "no such")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> selector.engine(spec))
          .withMessageContaining("no device matches");
    }
  }

  @Test
  void aSizeClassIsCloseToTheSize() {
    var workload = new ScriptedWorkload((_, _) -> null);
    var random = new Random(4);
    for (int i = 0; i < 1000; i++) {
      long size = 100 + (random.nextLong(1L << 62) >> random.nextInt(62));
      long sizeClass = workload.sizeClass(size);
      assertThat((double) sizeClass / size).isBetween(0.83, 1.2);
      assertThat(workload.sizeClass(sizeClass)).isEqualTo(sizeClass);
    }
  }
}
