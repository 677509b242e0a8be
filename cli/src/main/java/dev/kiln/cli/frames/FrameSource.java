package dev.kiln.cli.frames;

import dev.kiln.cli.io.Progress;
import java.io.IOException;

/** One input, or a run of image files, that yields frames. */
interface FrameSource {
  /** Gives {@code sink} every frame in order, stopping at the first that cannot be read. */
  void feed(FrameSink sink) throws IOException;

  /** Returns how many frames to expect, or {@link Progress#UNKNOWN}. */
  default long expectedFrames() {
    return Progress.UNKNOWN;
  }

  /** Returns whether frames may come slowly, with someone waiting on each result. */
  default boolean isLive() {
    return false;
  }
}
