package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageSize;
import dev.kiln.pipeline.Filler;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import dev.kiln.vision.RedCounter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where sources put their frames. It starts the counter once the first size is known, holds every
 * later frame to that size, and keeps the place that an error message should name.
 */
final class FrameSink implements AutoCloseable {
  private final PixelFormat layout;
  private final Function<FrameFormat, RedCounter> starter;
  private volatile @Nullable FrameFormat format;
  private @Nullable RedCounter counter;
  private String input = "";
  private long frames;
  private long framesBeforeInput;

  FrameSink(PixelFormat layout, Function<FrameFormat, RedCounter> starter) {
    this.layout = layout;
    this.starter = starter;
  }

  PixelFormat layout() {
    return layout;
  }

  /** Notes that the frames to come are from {@code input}. */
  void enter(String input) {
    this.input = input;
    framesBeforeInput = frames;
  }

  /** Checks a frame's size before it is read. The first call fixes it; then any thread may call. */
  FrameFormat admit(ImageSize size) throws IOException {
    FrameFormat fixed = format;
    if (fixed == null) {
      try {
        fixed = new FrameFormat(size.width(), size.height(), layout);
        var _ = fixed.halved(); // refuses a side of 1
      } catch (IllegalArgumentException e) {
        throw new IOException(e.getMessage(), e);
      }
      format = fixed;
    } else if (fixed.width() != size.width() || fixed.height() != size.height()) {
      throw sizeChanged(new ImageSize(fixed.width(), fixed.height()), size);
    }
    return fixed;
  }

  static IOException sizeChanged(ImageSize from, ImageSize to) {
    return new IOException("the size changes from " + from + " to " + to);
  }

  /** Has {@code filler} read a frame of the admitted size, and returns whether there was one. */
  boolean submit(Filler<MemorySegment, IOException> filler) throws IOException {
    if (counter == null) {
      counter = starter.apply(Objects.requireNonNull(format));
    }
    boolean submitted = counter.submit(filler);
    if (submitted) {
      frames++;
    }
    return submitted;
  }

  /** Names the input and the frame that is being read, numbered as in the results. */
  String place() {
    long within = frames - framesBeforeInput;
    String place = input + ": frame " + frames;
    return within == 0 || within == frames ? place : place + " (" + within + " in this input)";
  }

  Optional<RedCounter> counter() {
    return Optional.ofNullable(counter);
  }

  /** Waits for the results of all the frames submitted. */
  @Override
  public void close() {
    if (counter != null) {
      counter.close();
    }
  }
}
