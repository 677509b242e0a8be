package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.source.Source;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a process of its own: a runtime without Java 2D, and a kernel's standard output. */
@Tag("once")
class SmallRuntimeTest {
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (var context = Context.open(Devices.all().getFirst())) {
        Image<float[]> image = context.allocateImage(Type.FLOAT4, ImageShape.of(3, 2));
        Source source =
            Source.of("kernel void k(image2d_t i) { printf(\"%d wide\\n\", get_image_width(i)); }");
        context.build(source).kernel("k").bind(image).over(1).run();
        context.finish();
        System.out.println("finished");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"libpocl.so.2", TestDriver.OCLGRIND})
  void imagesNeedOnlyTheBaseModuleAndPrintfArrivesByTheEndOfAWait(String driver) {
    ChildJvm.Result result =
        ChildJvm.of(Child.class).drivers(driver).option("--limit-modules=java.base").run();
    assertThat(result.output().lines()).containsExactly("3 wide", "finished");
    assertThat(result.exit()).isZero();
  }
}
