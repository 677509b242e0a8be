package dev.kiln.cli.run;

import static dev.kiln.cli.run.Runs.FIXTURES;
import static dev.kiln.cli.run.Runs.out;
import static dev.kiln.cli.run.Runs.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PictureTest {
  @TempDir Path folder;
  private Path picture;

  @BeforeEach
  void drawTwoPixels() throws IOException {
    var image = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, 2, 1, new int[] {0xFF010203, 0x80C86400}, 0, 2);
    picture = folder.resolve("in.png");
    ImageIO.write(image, "png", picture.toFile());
  }

  private static int[] colours(Path file) throws IOException {
    BufferedImage image = ImageIO.read(file.toFile());
    return image.getRGB(0, 0, image.getWidth(), 1, null, 0, image.getWidth());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"out=zeros:2x1", "out=zeros:2", "out=zeros:2 --image out=bgra/unorm_int8"})
  void imagesAreReadAndSaved(String target) throws IOException {
    Path saved = folder.resolve("out.png");
    out("invert --global 2,1 s=nearest " + target, "in=@" + picture, "--save", "out=" + saved);
    assertThat(colours(saved)).containsExactly(0xFFFEFDFC, 0x80379BFF);
  }

  @Test
  void theFormatFollowsWhatTheKernelCalls() throws IOException {
    Path grey = folder.resolve("grey.png");
    String words = "reds --global 2,1 s=nearest,clamp out=zeros:2 --print out";
    assertThat(out(words, "in=@" + picture, "--save", "out=" + grey)).isEqualTo("out = [1, 200]\n");
    assertThat(ImageIO.read(grey.toFile()).getRaster().getPixels(0, 0, 2, 1, (int[]) null))
        .containsExactly(1, 200);
    assertThat(refusal(words, "in=@" + FIXTURES.resolve("float.npy")))
        .contains("holds float32", "as uint");
  }

  @Test
  void anArraysLastDimensionIsTheChannels() {
    assertThat(
            out(
                "invert --global 3,2 s=nearest out=zeros:3x2 --print out",
                "in=@" + FIXTURES.resolve("float-v3-fortran.npy")))
        .startsWith("out = [1.0, 0.0, -1.0, 3.0, -3.0,")
        .endsWith("-21.0, 23.0]\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "tif", "bmp", "ppm"})
  void buffersTakePicturesAndGiveThemBack(String kind) {
    Path saved = folder.resolve("out." + kind);
    out("swap --global 2", "pixels=@" + picture, "--save", "pixels=" + saved);
    int alpha = kind.equals("png") || kind.equals("tif") ? 128 : 255;
    assertThat(out("keep_uchar --global 1 --print x", "x=@" + saved))
        .isEqualTo("x = [3, 2, 1, 255, 0, 100, 200, " + alpha + "]\n");
  }

  @Test
  void mistakesAreNamed() {
    String words = "invert --global 2,1 in=zeros:2x1 ";
    assertThat(refusal(words + "s=nearest out=zeros:5")).contains("image2d_t out", "2 sizes");
    assertThat(refusal(words + "s=blurry out=zeros:2"))
        .contains("sampler_t s", "nearest or linear");
    assertThat(refusal(words + "s=nearest out=zeros:2 --image out=rgba")).contains("UNORM_INT8");
    assertThat(refusal(words + "s=nearest out=zeros:9999999x1")).contains("out", "limit");
  }
}
