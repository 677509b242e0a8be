package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageSize;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;

/** Headerless frames on standard input. */
record StandardInputSource(ReadableByteChannel channel, ImageSize size) implements FrameSource {
  @Override
  public void feed(FrameSink sink) throws IOException {
    sink.enter("standard input");
    if (sink.admit(size).byteSize() > PipeCapacity.BYTES / 4
        && channel instanceof FileChannel
        && isLive()) {
      PipeCapacity.widenStandardInput();
    }
    RawFrames.feed(channel, sink);
  }

  @Override
  public boolean isLive() {
    return !RawFrames.hasLength(channel);
  }
}
