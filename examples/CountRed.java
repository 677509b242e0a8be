import dev.kiln.BufferedImages;
import dev.kiln.ImageFormat;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/**
 * The job of {@code kiln frames}, from Java: halves each picture and counts its red pixels, on
 * whatever is fastest here. It needs no OpenCL driver.
 *
 * <pre>java --enable-native-access=ALL-UNNAMED -cp kiln.jar CountRed.java PICTURE...</pre>
 */
final class CountRed {
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      System.err.println("usage: CountRed PICTURE...");
      System.exit(2);
    }
    BufferedImage first = read(args[0]);
    var format = new FrameFormat(first.getWidth(), first.getHeight(), PixelFormat.RGBA);
    try (var counter =
        RedCounter.builder(format)
            .start(
                result -> System.out.println("frame " + result.frame() + ": " + result.count()))) {
      for (String name : args) {
        BufferedImage picture = read(name);
        if (picture.getWidth() != first.getWidth() || picture.getHeight() != first.getHeight()) {
          throw new IOException(name + " is not the size of " + args[0]);
        }
        counter.submit(BufferedImages.pixelsOf(picture, ImageFormat.RGBA8));
      }
    }
  }

  private static BufferedImage read(String name) throws IOException {
    BufferedImage picture = ImageIO.read(new File(name));
    if (picture == null) {
      throw new IOException(name + " is not a picture that Java can read");
    }
    return picture;
  }
}
