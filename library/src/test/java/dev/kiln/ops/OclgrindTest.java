package dev.kiln.ops;

import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.LONG;
import static dev.kiln.Type.SHORT;
import static dev.kiln.Type.UCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.ChildJvm;
import dev.kiln.Context;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every portable kernel, under Oclgrind's checks for races and bounds. */
@Tag("once")
class OclgrindTest {
  @TempDir Path folder;

  /** Oclgrind reports only to its log, and only if it is told to when it loads. */
  private String log(Class<?> main, String tuning) throws IOException {
    Path log = folder.resolve("log");
    ChildJvm.Result result =
        ChildJvm.of(main)
            .drivers("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
            .env("KILN_TEST_DRIVER", "oclgrind")
            .env("OCLGRIND_DATA_RACES", "1")
            .env("OCLGRIND_UNIFORM_WRITES", "1")
            .env("OCLGRIND_LOG", log.toString())
            .option("-D" + Place.TUNING + "=" + tuning)
            .run(tuning.contains("piece") ? "4200" : "600");
    assertThat(result.exit()).as(result.output()).isZero();
    return Files.readString(log);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "family=portable,sort.items=2,sort.few.items=2,map.items=2,fold.items=2,scan.items=2,filter.items=2,histogram.items=2",
        "family=portable," + Place.SMALL,
        "family=cpu," + Place.SMALL
      })
  void theKernelsAreClean(String tuning) throws IOException {
    assertThat(log(Everything.class, tuning)).isEmpty();
  }

  @Test
  void theChecksAreOn() throws IOException {
    assertThat(log(Faulty.class, "")).contains("data race", "Invalid write");
  }

  static final class Faulty {
    public static void main(String[] arguments) {
      try (var context = Context.open(Drivers.device())) {
        context
            .build(
                Source.of(
                    "kernel void f(global int* p) { p[get_global_id(0) / 2] = get_global_id(0); }"))
            .kernel("f")
            .bind(context.allocate(INT, 1))
            .over(4)
            .run();
      }
    }
  }

  static final class Everything {
    public static void main(String[] arguments) {
      for (int n : new int[] {5, Integer.parseInt(arguments[0])}) {
        int[] ints = (int[]) Values.random(INT, n).toArray();
        Sequence<int[]> positive = Ops.of(INT).filter(x -> x.greaterThan(0));
        Sequence<int[]> positions = Ops.of(INT).map(x -> x.and(3));
        for (Reduction<?> reduction :
            List.of(
                positive.argMax(),
                positions.map(x -> x.to(FLOAT)).sum(),
                positive.reduce(0, (a, b) -> b.equalTo(0).choose(a, b)),
                positions.histogram(3),
                positions.histogram(20_000))) {
          assertThat(reduction.on(Drivers.device()).apply(ints))
              .isEqualTo(reduction.on(Engine.JAVA).apply(ints));
        }
        compare(positive.collect(), ints);
        compare(Ops.of(INT).map(x -> x.to(LONG)).scan(), ints);
        compare(Ops.of(INT).map(x -> x.to(UCHAR)).exclusiveScan(), ints);
        compare(positions.gather(SHORT).collect(), ints, new short[] {1, 2, 3, 4});
        compare(positive.scatter(INT), ints, positions.collect().apply(ints));

        short[] keys = (short[]) Values.random(SHORT, Math.min(n, 1100)).toArray();
        int[] values = Arrays.copyOf(ints, keys.length);
        short[] expectedKeys = keys.clone();
        int[] expectedValues = values.clone();
        Ops.sort(SHORT, INT).on(Engine.JAVA).apply(expectedKeys, expectedValues);
        Ops.sort(SHORT, INT).on(Drivers.device()).apply(keys, values);
        assertThat(keys).isEqualTo(expectedKeys);
        assertThat(values).isEqualTo(expectedValues);
      }
    }

    private static <A> void compare(Transform<A> transform, Object... inputs) {
      assertThat(transform.on(Drivers.device()).apply(inputs))
          .isEqualTo(transform.on(Engine.JAVA).apply(inputs));
    }
  }
}
