package dev.kiln.vision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.kiln.ChildJvm;
import dev.kiln.Drivers;
import dev.kiln.Footprint;
import dev.kiln.pipeline.Settings;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FlatMemoryTest {
  /** Prints how much the heap and the process grow over 100,000 frames after a warm-up, in KiB. */
  static final class Soak {
    public static void main(String[] arguments) {
      var format = new FrameFormat(130, 128, PixelFormat.RGBA);
      byte[] frame = new byte[(int) format.byteSize()];
      new SplittableRandom(1).nextBytes(frame);
      var delivered = new AtomicLong();
      Footprint before = null;
      Footprint growth;
      try (var counter =
          RedCounter.builder(format)
              .on(Drivers.separateMemory())
              .with(Settings.DEFAULT.candidates())
              .start(_ -> delivered.incrementAndGet())) {
        for (int i = -10_000; i < 100_000; i++) {
          before = i == 0 ? Footprint.now() : before;
          counter.submit(frame);
        }
        growth = Footprint.now().minus(before);
      }
      System.out.println("\n" + delivered + " " + growth.heapKib() + " " + growth.residentKib());
    }
  }

  @Test
  void memoryStaysFlatOverAHundredThousandFrames() {
    assumeFalse(
        Drivers.isSimulator() || Drivers.device().platform().name().equals("rusticl"),
        "too slow on this driver");
    String output =
        ChildJvm.of(Soak.class).fixedHeap(32).option("-XX:TieredStopAtLevel=1").run().output();
    String[] figures = output.lines().toList().getLast().split(" ", -1);
    assertThat(figures[0]).as(output).isEqualTo("110000");
    // One leaked event or small object for each frame would pass these.
    assertThat(Long.parseLong(figures[1])).as("heap growth, KiB").isLessThan(1024);
    assertThat(Long.parseLong(figures[2])).as("process growth, KiB").isLessThan(4096);
  }
}
