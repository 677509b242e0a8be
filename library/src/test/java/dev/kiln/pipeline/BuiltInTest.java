package dev.kiln.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.ChildJvm;
import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.TestDriver;
import dev.kiln.Type;
import dev.kiln.source.Source;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class BuiltInTest {
  /** Halves on PoCL and counts on the fixed-function device, then compares with Java. */
  static final class Rig {
    static List<Long> counts(int threshold, UnaryOperator<RedCounter.Builder> setup) {
      List<Long> counts = new ArrayList<>();
      var format = new FrameFormat(64, 18, PixelFormat.RGBA);
      var random = new SplittableRandom(5);
      byte[] frame = new byte[(int) format.byteSize()];
      try (var counter =
          setup
              .apply(RedCounter.builder(format).threshold(threshold))
              .with(
                  Settings.DEFAULT.onNotice(
                      notice -> System.out.println(notice.kind() + " " + notice)))
              .start(result -> counts.add(result.count()))) {
        for (int i = 0; i < 20; i++) {
          random.nextBytes(frame);
          counter.submit(frame);
        }
        counter.close();
        System.out.println("engines " + counter.engines());
      }
      return counts;
    }

    public static void main(String[] arguments) {
      int threshold = Integer.parseInt(arguments[0]);
      Device fpga =
          Devices.all().stream()
              .filter(d -> d.name().equals("Red Counter"))
              .findFirst()
              .orElseThrow();
      List<Long> got = counts(threshold, b -> b.on(Drivers.device()).countOn(fpga));
      System.out.println("right " + got.equals(counts(threshold, b -> b.on(Engine.JAVA))));
    }
  }

  private static String rig(int threshold, String... defines) {
    return ChildJvm.of(Rig.class)
        .drivers(TestDriver.pocl(), TestDriver.compile("fixed-function.c", defines))
        .run("" + threshold)
        .output();
  }

  @Test
  void aDeviceWithNoCompilerCountsWithItsBuiltIn() {
    assertThat(rig(100))
        .contains("BUILT_IN_USED", "pocl.countred on Red Counter", ", Red Counter]", "right true")
        .doesNotContain("FAILED_OVER");
  }

  @Test
  void aWrongBuiltInIsNotUsed() {
    assertThat(rig(100, "MISCOUNT"))
        .contains("results differ", "runs elsewhere", "right true")
        .doesNotContain("Red Counter]");
  }

  @Test
  void theBuiltInsFixedThresholdIsRespected() {
    assertThat(rig(101)).contains("stage count cannot run on Red Counter", "no compiler");
  }

  @Test
  void losingTheDeviceFallsBackToTheSource() {
    assertThat(rig(100, "LOST_AFTER=9"))
        .contains("BUILT_IN_USED", "FAILED_OVER stage count moves to", "right true")
        .doesNotContain("Red Counter]");
  }

  @Test
  void aListedBuiltInThatDoesNotBuildGivesWayToTheSource() {
    Port<byte[]> in = Port.of(Type.CHAR, 3);
    Port<byte[]> out = Port.of(Type.CHAR, 3);
    var source =
        Source.of(
            "kernel void twice(global const char* a, global char* b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }");
    Stage stage =
        Stage.named("twice")
            .reads(in)
            .writes(out)
            .on(Drivers.of("pocl").getFirst())
            .launch((c, b) -> c.build(source).kernel("twice").bind(b.get(in), b.get(out)).over(3))
            .builtIn(
                "pocl.add.i8",
                (kernel, b) -> kernel.bind(b.get(in), b.get(in), b.get(out)).over(3));
    List<Notice> notices = new ArrayList<>();
    try (var pipeline =
        Pipeline.accepting(in).with(Settings.DEFAULT.onNotice(notices::add)).then(stage).start()) {
      assertThat(
              pipeline
                  .process(
                      item -> item.copyFrom(in, new byte[] {1, 2, 3}), item -> item.toArray(out))
                  .join())
          .containsExactly(2, 4, 6);
    }
    assertThat(notices).extracting(Notice::kind).containsExactly(Notice.Kind.BUILT_IN_REFUSED);
  }
}
