package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageFile;
import dev.kiln.vision.FrameFormat;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * An image file whose pages several threads decode at once. Opening a file reads the directory of
 * all its pages, so decoders are kept and reused: one for each page would take quadratic time.
 */
final class PagedImage implements Closeable {
  private final Queue<ImageFile> idle = new ConcurrentLinkedQueue<>();
  private final Path file;
  private final FrameSink sink;
  private final FrameFormat format;
  private final int pages;

  PagedImage(Path file, FrameSink sink) throws IOException {
    this.file = file;
    this.sink = sink;
    ImageFile first = ImageFile.open(file);
    try {
      pages = first.pages();
      format = sink.admit(first.size(0));
    } catch (IOException e) {
      first.close();
      throw e;
    }
    idle.add(first);
  }

  Path file() {
    return file;
  }

  FrameFormat format() {
    return format;
  }

  int pages() {
    return pages;
  }

  byte[] read(int page) throws IOException {
    ImageFile decoder = idle.poll();
    if (decoder == null) {
      decoder = ImageFile.open(file);
    }
    try {
      return decoder.read(page, sink.admit(decoder.size(page)).pixels());
    } finally {
      idle.add(decoder);
    }
  }

  @Override
  public void close() throws IOException {
    for (ImageFile decoder = idle.poll(); decoder != null; decoder = idle.poll()) {
      decoder.close();
    }
  }
}
