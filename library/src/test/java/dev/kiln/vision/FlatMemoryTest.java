package dev.kiln.vision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.kiln.ChildJvm;
import dev.kiln.Drivers;
import dev.kiln.pipeline.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FlatMemoryTest {
  /** Prints how much the heap and the process grow over 100,000 frames after a warm-up, in KiB. */
  static final class Soak {
    static long[] usage() throws IOException {
      System.gc();
      long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      return new long[] {
        heap / 1024,
        4 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1])
      };
    }

    public static void main(String[] arguments) throws IOException {
      var format = new FrameFormat(130, 128, PixelFormat.RGBA);
      byte[] frame = new byte[(int) format.byteSize()];
      new SplittableRandom(1).nextBytes(frame);
      var delivered = new AtomicLong();
      long[] before = {};
      long[] after;
      try (var counter =
          RedCounter.builder(format)
              .on(Drivers.separateMemory())
              .with(Settings.DEFAULT.candidates())
              .start(_ -> delivered.incrementAndGet())) {
        for (int i = -10_000; i < 100_000; i++) {
          before = i == 0 ? usage() : before;
          counter.submit(frame);
        }
        after = usage();
      }
      System.out.println(
          "\n" + delivered + " " + (after[0] - before[0]) + " " + (after[1] - before[1]));
    }
  }

  @Test
  void memoryStaysFlatOverAHundredThousandFrames() {
    assumeFalse(
        Drivers.isSimulator() || Drivers.device().platform().name().equals("rusticl"),
        "too slow on this driver");
    String output =
        ChildJvm.of(Soak.class)
            .option("-Xms32m")
            .option("-Xmx32m")
            .option("-XX:+AlwaysPreTouch")
            .option("-XX:+UseSerialGC")
            .option("-XX:TieredStopAtLevel=1")
            .run()
            .output();
    String[] figures = output.lines().toList().getLast().split(" ", -1);
    assertThat(figures[0]).as(output).isEqualTo("110000");
    // One leaked event or small object for each frame would pass these.
    assertThat(Long.parseLong(figures[1])).as("heap growth, KiB").isLessThan(1024);
    assertThat(Long.parseLong(figures[2])).as("process growth, KiB").isLessThan(4096);
  }
}
