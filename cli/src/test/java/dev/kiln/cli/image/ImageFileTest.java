package dev.kiln.cli.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.kiln.cli.Frame;
import dev.kiln.cli.Kiln;
import dev.kiln.vision.PixelFormat;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageFileTest {
  @TempDir Path folder;

  private static byte[] read(Path file) throws IOException {
    var pixels = new ByteArrayOutputStream();
    try (ImageFile image = ImageFile.open(file)) {
      for (int page = 0; page < image.pages(); page++) {
        pixels.write(image.read(page, PixelFormat.RGBA));
      }
    }
    return pixels.toByteArray();
  }

  /** Has another encoder store 37x23 raw pixels as they are. */
  private Path encode(String extension, String layout, byte[] raw, String options) {
    Path file = folder.resolve("image." + extension);
    String command = "ffmpeg -v error -f rawvideo -s 37x23 -pix_fmt $0 -i - $1 \"$2\"";
    Kiln.with(layout, options, file).input(raw).runThrough("sh", "-c", command).exitedWith(0);
    return file;
  }

  @ParameterizedTest
  @CsvSource({
    "png,gray,1,1", "png,ya8,2,1", "png,rgb24,3,1", "png,rgba,4,1", "png,gray16be,1,2",
    "png,ya16be,2,2", "png,rgb48be,3,2", "png,rgba64be,4,2", "tif,gray,1,1", "tif,ya8,2,1",
    "tif,rgb24,3,1", "tif,rgba,4,1", "tif,gray16be,1,2", "tif,rgb48be,3,2", "bmp,gray,1,1",
    "bmp,rgb24,3,1", "pgm,gray,1,1", "pgm,gray16be,1,2", "ppm,rgb24,3,1", "ppm,rgb48be,3,2"
  })
  void samplesAreTakenAsStored(String extension, String layout, int bands, int bytes)
      throws IOException {
    byte[] raw = new byte[37 * 23 * bands * bytes];
    new Random(7).nextBytes(raw);
    var expected = new ByteArrayOutputStream();
    for (int at = 0; at < raw.length; at += bands * bytes) {
      for (int colour = 0; colour < 3; colour++) {
        expected.write(raw[at + (bands < 3 ? 0 : colour * bytes)]);
      }
      expected.write(bands % 2 == 0 ? raw[at + (bands - 1) * bytes] : 255);
    }
    assertThat(read(encode(extension, layout, raw, ""))).isEqualTo(expected.toByteArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "bmp", "tif"})
  void palettesAreLookedUp(String extension) throws IOException {
    byte[] entries = Arrays.copyOf(new byte[] {1, 2, 3, 101, 102, 103}, 3 * 256);
    var palette = new IndexColorModel(8, 256, entries, 0, false);
    var image = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_INDEXED, palette);
    image.getRaster().setSample(0, 0, 0, 1);
    assertThat(read(new Frame(image).write(folder.resolve("a." + extension))))
        .containsExactly(101, 102, 103, 255, 1, 2, 3, 255);
  }

  @Test
  void aGreyJpegIsNotBrightened() throws IOException {
    var image = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY);
    image.getRaster().setSample(0, 0, 0, 100);
    assertThat(read(new Frame(image).write(folder.resolve("a.jpg"))))
        .containsExactly(100, 100, 100, 255);
  }

  @Test
  void aJpegsProfileIsNotApplied() throws IOException {
    Path plain = Frame.random(16, 16, 1).write(folder.resolve("a.jpg"));
    byte[] jpeg = Files.readAllBytes(plain);
    byte[] profile = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    int afterJfif = 20;
    var tagged = ByteBuffer.allocate(jpeg.length + 18 + profile.length).put(jpeg, 0, afterJfif);
    tagged.putShort((short) 0xffe2).putShort((short) (16 + profile.length));
    tagged.put("ICC_PROFILE\0\1\1".getBytes(ISO_8859_1)).put(profile);
    tagged.put(jpeg, afterJfif, jpeg.length - afterJfif);
    assertThat(read(Files.write(folder.resolve("b.jpg"), tagged.array()))).isEqualTo(read(plain));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "P2 2 1 255 10 51",
        "P2\r\n# made by hand\r\n2 1\r\n255\r\n10\r\n51\r\n",
        "P3 2 1 510 20 20 20 102 102 102\n",
        "P5 2 1 255\n\n3",
        "P5 2 1 255\r\n3",
        "P5\r\n2 1\r\n255\r\n\n3",
        "P5 1 1 255\n\nP5 1 1 255\n3\n"
      })
  void netpbmInItsVariousForms(String content) throws IOException {
    assertThat(read(Files.writeString(folder.resolve("a.pgm"), content)))
        .containsExactly(10, 10, 10, 255, 51, 51, 51, 255);
  }

  @ParameterizedTest
  @CsvSource({
    "P6 60000 60000 255 x, 60000x60000",
    "P6 16000 16000 255 x, ",
    "P6 2 99999999999 255 x, malformed",
    "P5 1 1 0 x, 1 to 65535",
    "P2 1 1 9 10, allows 9",
    "P5 1 1 255 xjunk, other data"
  })
  void badNetpbmIsRefused(String content, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("a.ppm"), content);
    assertThatIOException()
        .isThrownBy(() -> read(file))
        .satisfies(e -> assertThat(e.toString()).contains(cause == null ? "EOF" : cause));
  }

  @ParameterizedTest
  @CsvSource({
    "png,''",
    "jpg,''",
    "bmp,''",
    "ppm,''",
    "tif,-compression_algo raw",
    "tif,-compression_algo lzw"
  })
  void everyCutIsAnError(String extension, String options) throws IOException {
    Path file = encode(extension, "rgb24", Frame.raw(Frame.several(1, 37, 23), "rgb"), options);
    byte[] whole = Files.readAllBytes(file);
    assertThat(read(file)).hasSize(37 * 23 * 4);
    for (int length = 0; length < whole.length - 4; length += 41) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatIOException().as("cut to %d bytes", length).isThrownBy(() -> read(file));
    }
  }

  @Test
  void aFlippedBitInAPngIsAnError() throws IOException {
    Path file = Frame.random(20, 20, 3).write(folder.resolve("a.png"));
    byte[] png = Files.readAllBytes(file);
    png[png.length / 2] ^= 1;
    Files.write(file, png);
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("checksum");
  }

  @Test
  void anOversizedHeaderIsRefused() throws IOException {
    Path file = Frame.random(2, 2, 3).write(folder.resolve("a.png"));
    Files.write(file, ByteBuffer.wrap(Files.readAllBytes(file)).putInt(16, 1 << 30).array());
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContainingAll("x2", "16384");
  }

  @Test
  void theContentDecidesTheFormat() throws IOException {
    Frame frame = Frame.random(5, 3, 3);
    Path file = Files.move(frame.write(folder.resolve("a.png")), folder.resolve("a.jpg"));
    assertThat(read(file)).isEqualTo(Frame.raw(List.of(frame), "rgba"));
  }
}
