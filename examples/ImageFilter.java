import dev.kiln.BufferedImages;
import dev.kiln.Context;
import dev.kiln.Image;
import dev.kiln.ImageFormat;
import dev.kiln.Program;
import dev.kiln.Sampler;
import dev.kiln.Type;
import dev.kiln.select.Requirement;
import dev.kiln.select.Selector;
import dev.kiln.source.Source;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/**
 * Draws ink lines along a picture's edges: a blur against noise, then a Sobel filter. The picture
 * between the two kernels never leaves the device.
 *
 * <pre>java --enable-native-access=ALL-UNNAMED -cp kiln.jar ImageFilter.java IN OUT.png</pre>
 */
final class ImageFilter {
  private static final Source KERNELS =
      Source.of(
          """
          // The sampler repeats the border, so no kernel has to test its coordinates.
          #define AROUND(image, x, y) read_imagef(image, border, at + (int2)(x, y))
          #define WEIGHT(distance) (2.0f - abs(distance))

          kernel void blur(read_only image2d_t in, sampler_t border, write_only image2d_t out) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            float4 sum = 0;
            for (int y = -1; y <= 1; y++)
              for (int x = -1; x <= 1; x++)
                sum += WEIGHT(x) * WEIGHT(y) * AROUND(in, x, y);
            write_imagef(out, at, sum / 16);
          }

          kernel void outline(read_only image2d_t in, read_only image2d_t blurred, sampler_t border,
                              float strength, write_only image2d_t out) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            float4 dx = 0, dy = 0;
            for (int i = -1; i <= 1; i++) {
              dx += WEIGHT(i) * (AROUND(blurred, 1, i) - AROUND(blurred, -1, i));
              dy += WEIGHT(i) * (AROUND(blurred, i, 1) - AROUND(blurred, i, -1));
            }
            float ink = smoothstep(0.1f, 1.0f, strength * hypot(length(dx.xyz), length(dy.xyz)));
            float4 pixel = AROUND(in, 0, 0);
            write_imagef(out, at, (float4)(pixel.xyz * (1 - ink), pixel.w));
          }
          """);

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: ImageFilter IN OUT.png");
      System.exit(2);
    }
    BufferedImage picture = ImageIO.read(new File(args[0]));
    if (picture == null) {
      throw new IOException(args[0] + " is not a picture that Java can read");
    }
    int width = picture.getWidth();
    int height = picture.getHeight();

    try (var context = Context.open(Selector.standard().requiring(Requirement.images()).best())) {
      Program program = context.build(KERNELS);
      Image<byte[]> in = BufferedImages.copyOf(context, picture);
      Image<byte[]> blurred = context.allocateImage(Type.UCHAR4, ImageFormat.RGBA8, in.shape());
      Image<byte[]> out = context.allocateImage(Type.UCHAR4, ImageFormat.RGBA8, in.shape());

      program.kernel("blur").bind(in, Sampler.NEAREST, blurred).over(width, height).run();
      program
          .kernel("outline")
          .bind(in, blurred, Sampler.NEAREST, 2f, out)
          .over(width, height)
          .run();

      // Reading the result waits for both kernels.
      ImageIO.write(BufferedImages.toBufferedImage(out), "png", new File(args[1]));
      System.out.printf("wrote %s, %dx%d, on %s%n", args[1], width, height, context.device());
    }
  }
}
