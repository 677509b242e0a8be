package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageSize;
import dev.kiln.cli.io.Progress;
import dev.kiln.vision.FrameFormat;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file, FIFO or device that holds headerless frames. */
record RawSource(Path file, FrameFormat format) implements FrameSource {
  @Override
  public void feed(FrameSink sink) throws IOException {
    sink.enter(file.toString());
    sink.admit(new ImageSize(format.width(), format.height()));
    try (FileChannel channel = FileChannel.open(file)) {
      RawFrames.feed(channel, sink);
    }
  }

  @Override
  public long expectedFrames() {
    return isLive() ? Progress.UNKNOWN : file.toFile().length() / format.byteSize();
  }

  @Override
  public boolean isLive() {
    return !Files.isRegularFile(file);
  }
}
