package dev.kiln.bench;

import dev.kiln.BufferedImages;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Image;
import dev.kiln.ImageFormat;
import dev.kiln.ImageShape;
import dev.kiln.Launch;
import dev.kiln.Type;
import dev.kiln.source.Source;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** An image goes up, is mirrored, and comes down: as arrays, and as {@code BufferedImage}s. */
final class ImagesGroup {
  private static final Source MIRROR = Source.resource(ImagesGroup.class, "mirror.cl");

  private final Run run;
  private final Context context;
  private final Jocl cl;
  private final int width;
  private final int height;

  private ImagesGroup(Run run, Context context, Jocl cl, int width, int height) {
    this.run = run;
    this.context = context;
    this.cl = cl;
    this.width = width;
    this.height = height;
  }

  static void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      if (device.capabilities().images().isEmpty()) {
        Run.note("images: " + device + " has none");
        continue;
      }
      // The tiny size comes last, since it would be over before the JIT had compiled the loops.
      for (int[] size : new int[][] {{3001, 1999}, {1279, 719}, {61, 47}}) {
        try (var context = Context.open(device);
            var cl = new Jocl(device)) {
          var group = new ImagesGroup(run, context, cl, size[0], size[1]);
          var random = new SplittableRandom(size[0]);
          byte[] bytes = new byte[4 * size[0] * size[1]];
          random.nextBytes(bytes);
          group.asArrays(Type.UCHAR4, ImageFormat.RGBA8, CL.CL_UNORM_INT8, bytes);
          if (size[0] == 1279) {
            float[] floats = new float[bytes.length];
            for (int i = 0; i < floats.length; i++) {
              floats[i] = random.nextFloat();
            }
            group.asArrays(Type.FLOAT4, ImageFormat.of(Type.FLOAT4), CL.CL_FLOAT, floats);
          }
          group.asPictures(random.ints((long) size[0] * size[1]).toArray());
        }
      }
    }
  }

  private <A> void asArrays(Type<A> type, ImageFormat format, int channel, A pixels)
      throws Exception {
    Image<A> in = context.allocateImage(type, format, ImageShape.of(width, height));
    Image<A> out = context.allocateImage(type, format, in.shape());
    Launch launch = context.build(MIRROR).kernel("mirror").bind(in, out, width).over(width, height);
    A ours = type.newArray(in.length());
    A theirs = type.newArray(in.length());
    JoclMirror peer = new JoclMirror(channel);
    run.againstJocl(
        "image of %s, %dx%d".formatted(type, width, height),
        context.device(),
        () -> {
          in.write(pixels);
          launch.run();
          out.read(ours);
        },
        () -> peer.mirror(Jocl.pointer(pixels), Jocl.pointer(theirs)));
    Run.check(Objects.deepEquals(ours, theirs), "image");
  }

  /** The peer passes the pictures' own arrays, whose order of channels a mirror does not mind. */
  private void asPictures(int[] pixels) throws Exception {
    BufferedImage picture = newPicture();
    picture.setRGB(0, 0, width, height, pixels, 0, width);
    Image<byte[]> in = BufferedImages.copyOf(context, newPicture());
    Image<byte[]> out = BufferedImages.copyOf(context, newPicture());
    Launch launch = context.build(MIRROR).kernel("mirror").bind(in, out, width).over(width, height);
    JoclMirror peer = new JoclMirror(CL.CL_UNORM_INT8);
    BufferedImage[] results = {picture, picture};
    run.againstJocl(
        "BufferedImage, %dx%d".formatted(width, height),
        context.device(),
        () -> {
          BufferedImages.write(picture, in);
          launch.run();
          results[0] = BufferedImages.toBufferedImage(out);
        },
        () -> {
          results[1] = newPicture();
          peer.mirror(Pointer.to(pixelsOf(picture)), Pointer.to(pixelsOf(results[1])));
        });
    int[] ours = pixelsOf(results[0]);
    Run.check(ours[0] == pixels[width - 1] && Arrays.equals(ours, pixelsOf(results[1])), "picture");
  }

  private BufferedImage newPicture() {
    return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
  }

  private static int[] pixelsOf(BufferedImage picture) {
    return ((DataBufferInt) picture.getRaster().getDataBuffer()).getData();
  }

  private final class JoclMirror {
    private final cl_mem in;
    private final cl_mem out;
    private final cl_kernel kernel;

    JoclMirror(int channel) {
      in = cl.image(channel, width, height);
      out = cl.image(channel, width, height);
      kernel = cl.kernel(MIRROR.expand().text(), "mirror", in, out, width);
    }

    void mirror(Pointer from, Pointer to) {
      long[] origin = new long[3];
      long[] size = {width, height, 1};
      CL.clEnqueueWriteImage(cl.queue, in, true, origin, size, 0, 0, from, 0, null, null);
      cl.launchRounded(kernel, width, height);
      CL.clEnqueueReadImage(cl.queue, out, true, origin, size, 0, 0, to, 0, null, null);
    }
  }
}
