package dev.kiln.media;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stacks from tifffile and libtiff, and tifffile reading Kiln's. */
class StackFileTest {
  @TempDir static Path folder;
  @TempDir Path scratch;

  @BeforeAll
  static void writeFiles() throws IOException {
    try (var script = StackFileTest.class.getResourceAsStream("stacks.py")) {
      Programs.python(folder, new String(script.readAllBytes(), UTF_8));
    }
  }

  static List<String> names() {
    return Arrays.stream(folder.toFile().list())
        .filter(name -> !name.endsWith(".npy") && !name.startsWith("refused"))
        .sorted()
        .toList();
  }

  private static void assertSame(NdArray got, NdArray expected) {
    assertThat(got.type()).isEqualTo(expected.type());
    assertThat(got.shape()).isEqualTo(expected.shape());
    assertThat(got.toArray(got.type())).isEqualTo(expected.toArray(got.type()));
  }

  private static void readAll(Path file) throws IOException {
    try (var stack = StackFile.open(file)) {
      var _ = stack.read(stack.channels() - 1, stack.times() - 1);
    }
  }

  @ParameterizedTest
  @MethodSource("names")
  void eachChannelAndTimePointIsReadApart(String name) throws IOException {
    NdArray expected = NdArray.load(folder.resolve(name + ".npy")).on(Engine.JAVA);
    try (var file = StackFile.open(folder.resolve(name))) {
      assertThat(new long[] {file.times(), file.channels()})
          .containsExactly(expected.shape(0), expected.shape(1));
      for (int t = 0; t < file.times(); t++) {
        for (int c = 0; c < file.channels(); c++) {
          NdArray stack = expected.at(0, t).at(0, c);
          assertSame(file.read(c, t), stack.shape(0) > 1 ? stack : stack.at(0, 0));
        }
      }
      if (name.startsWith("sized")) {
        assertThat(file.voxelSize().along(3))
            .containsExactly(new double[] {2, 0.5, 0.65}, within(1e-9));
        assertThat(file.voxelSize().unit()).isEqualTo("µm");
      } else {
        assertThat(file.voxelSize()).isEqualTo(VoxelSize.UNKNOWN);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "unnamed.tif, 'which axes are depth'",
    "short.tif, 'gives 6 slices'",
    "series.ome.tif, 'several stacks'",
    "mixed.tif, 'picture 1 is 37x22'",
    "zstd.tif, 'number 50000'",
    "axes.npy, '[2, 3, 5, 23, 37]'"
  })
  void whatIsUnclearIsRefused(String name, String reason) {
    assertThatIOException()
        .isThrownBy(() -> readAll(folder.resolve("refused-" + name)))
        .withMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sized-imagej.tif",
        "shuffled.ome.tif",
        "planar.tif",
        "sized.lsm",
        "u1-tiff_lzw-2.tif",
        "u1-packbits-1.tif"
      })
  void damageIsAnIOExceptionOrGoesUnseen(String name) throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    var random = new Random(3);
    for (int round = 0; round < 150; round++) {
      byte[] damaged = whole.clone();
      int near = random.nextInt(400);
      damaged[round % 2 == 0 ? near : whole.length - 1 - near] = (byte) random.nextInt();
      damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
      Path file = Files.write(scratch.resolve(name), damaged);
      Throwable thrown = catchThrowable(() -> readAll(file));
      if (thrown != null) {
        assertThat(thrown).isInstanceOf(IOException.class);
      }
    }
  }

  @Test
  void aSlideMayBeWiderThanAFrame() throws IOException {
    NdArray slide = NdArray.of(new Random(2).ints(3 * 70_000).toArray(), 3, 70_000);
    StackFile.write(scratch.resolve("a.tif"), slide, VoxelSize.UNKNOWN);
    Programs.python(
        scratch,
        "import tifffile; tifffile.imwrite('b.tif', tifffile.imread('a.tif'), tile=(16, 512), compression='zlib')");
    try (var file = StackFile.open(scratch.resolve("b.tif"))) {
      assertSame(file.read(0, 0), slide);
    }
  }

  @Test
  void aSavedTiffKeepsItsAxesAndVoxelSize() throws IOException {
    NdArray all = NdArray.of(new Random(1).ints(2 * 3 * 5 * 7).toArray(), 2, 3, 5, 7);
    List<NdArray> times = List.of(all.at(0, 0), all.at(0, 1));
    var voxel = new VoxelSize(2.5, 0.1083, 0.65, "µm");
    StackFile.write(scratch.resolve("a.tif"), times, voxel);
    StackFile.write(scratch.resolve("a.npy"), times, voxel);
    try (var file = StackFile.open(scratch.resolve("a.tif"))) {
      assertThat(file.voxelSize().along(3)).containsExactly(voxel.along(3), within(1e-15));
      assertSame(file.read(0, 1), times.getLast());
    }
    Programs.python(
        scratch,
        """
        import numpy as np, tifffile
        file = tifffile.TiffFile("a.tif")
        assert file.series[0].axes == "TZYX" and np.array_equal(file.asarray(), np.load("a.npy"))
        assert (file.imagej_metadata["spacing"], file.imagej_metadata["unit"]) == (2.5, "um")
        assert file.pages[0].tags["XResolution"].value == (20, 13)
        """);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StackFile.write(scratch.resolve("a.png"), times, voxel))
        .withMessageContaining("cannot hold 6 pictures");
    NdArray odd = NdArray.of(Type.UCHAR, new byte[] {1, 2, 3}, 1, 3);
    StackFile.write(scratch.resolve("b.tif"), List.of(odd, odd.flip(1)), VoxelSize.UNKNOWN);
    try (var file = StackFile.open(scratch.resolve("b.tif"))) {
      assertThat(file.voxelSize()).isEqualTo(VoxelSize.UNKNOWN);
      assertSame(file.read(0, 1), odd.flip(1));
    }
  }
}
