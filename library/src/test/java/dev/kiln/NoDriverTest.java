package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class NoDriverTest {
  static final class Child {
    public static void main(String[] arguments) {
      System.out.println("devices " + Devices.all() + " because " + Devices.notes());
      byte[] frame = new byte[4 * 4 * 3];
      Arrays.fill(frame, (byte) 200);
      try (var counter =
          RedCounter.builder(new FrameFormat(4, 4, PixelFormat.RGB))
              .start(r -> System.out.println("count " + r.count()))) {
        counter.submit(frame);
      }
    }
  }

  private static void assertRunsOnJava(ChildJvm child, String reason) {
    ChildJvm.Result result = child.run();
    assertThat(result.output()).contains("devices []", reason, "count 4");
    assertThat(result.exit()).isZero();
  }

  @Test
  void withoutALoader() {
    assertRunsOnJava(
        ChildJvm.of(Child.class).env("KILN_OPENCL_LOADER", "libNoSuchLoader.so"),
        "no OpenCL loader");
  }

  @Test
  void withoutAPlatform() {
    assertRunsOnJava(ChildJvm.of(Child.class).drivers(), "no platform");
  }

  @Test
  void withAnEmptyPlatform() {
    assertRunsOnJava(
        ChildJvm.of(Child.class).drivers("libMesaOpenCL.so.1"), "Clover has no device");
  }

  @Test
  void withOpenClSwitchedOff() {
    assertRunsOnJava(ChildJvm.of(Child.class).env("KILN_OPENCL", "off"), "KILN_OPENCL");
  }
}
