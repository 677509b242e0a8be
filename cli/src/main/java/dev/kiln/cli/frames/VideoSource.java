package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageSize;
import dev.kiln.cli.image.NetpbmHeader;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A video file, decoded by ffmpeg. */
record VideoSource(Path file) implements FrameSource {
  private static final Pattern REFUSED_CROP =
      Pattern.compile("width '-(\\d+)' or height '-(\\d+)'");

  @Override
  public void feed(FrameSink sink) throws IOException {
    sink.enter(file.toString());
    ImageSize size = firstFrameSize();
    sink.admit(size);
    String layout =
        switch (sink.layout()) {
          case RGBA -> "rgba";
          case BGRA -> "bgra";
          case RGB -> "rgb24";
        };
    try (var ffmpeg = new Ffmpeg(file, "-vf", onlyOf(size), "-pix_fmt", layout, "-f", "rawvideo")) {
      try {
        RawFrames.feed(ffmpeg, sink);
      } catch (EOFException cutOff) {
        requireSuccess(ffmpeg, size);
        throw cutOff;
      }
      requireSuccess(ffmpeg, size);
    }
  }

  /** Decodes a frame, since a container's own figure can be that of a later one, or unrotated. */
  private ImageSize firstFrameSize() throws IOException {
    try (var ffmpeg = new Ffmpeg(file, "-frames:v", "1", "-c:v", "ppm", "-f", "image2pipe")) {
      try {
        return NetpbmHeader.read(new DataInputStream(ffmpeg.output())).size();
      } catch (EOFException e) {
        throw new IOException(
            "not an image, nor a video that ffmpeg can read ("
                + firstComplaint(ffmpeg.awaitErrors())
                + "); for raw frames, give --size",
            e);
      }
    }
  }

  /**
   * Returns a filter that passes frames of {@code size} and fails on any other, which ffmpeg would
   * quietly rescale. It crops those to minus their size, so that the complaint holds the new size.
   */
  private static String onlyOf(ImageSize size) {
    String sign = "(2*eq(iw," + size.width() + ")*eq(ih," + size.height() + ")-1)";
    return "crop=w='iw*" + sign + "':h='ih*" + sign + "':exact=1";
  }

  private static void requireSuccess(Ffmpeg ffmpeg, ImageSize size) throws IOException {
    String errors = ffmpeg.awaitErrors();
    Matcher refused = REFUSED_CROP.matcher(errors);
    if (refused.find()) {
      throw FrameSink.sizeChanged(
          size,
          new ImageSize(Integer.parseInt(refused.group(1)), Integer.parseInt(refused.group(2))));
    }
    if (!errors.isEmpty()) {
      throw new IOException("the video is cut off or damaged (" + firstComplaint(errors) + ")");
    }
  }

  private static String firstComplaint(String errors) {
    String line = errors.lines().findFirst().orElse("it has no frames");
    return "ffmpeg: " + line.replaceFirst("^(\\[[^]]*] )+", "").replace(Ffmpeg.CONTAINERS, "video");
  }
}
