package dev.kiln.cli.frames;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.cli.io.Children;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of ffmpeg that decodes the first video stream of a local file to a pipe. */
final class Ffmpeg implements ReadableByteChannel {
  /** Playlists and numbered patterns would open other files, and text would be drawn as video. */
  static final String CONTAINERS =
      "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,apng,h264,hevc,m4v,mjpeg,jpeg_pipe,"
          + "yuv4mpegpipe,ivf,obu,mxf,nut,dv,webp_pipe";

  private static final int MAX_COMPLAINT_BYTES = 4096;

  private final byte[] chunk = new byte[1 << 16];
  private final Process process;
  private final Thread listener;
  private volatile String complaints = "";
  private boolean open = true;

  Ffmpeg(Path file, String... outputOptions) throws IOException {
    var command = new ArrayList<>(List.of("ffmpeg", "-nostdin", "-loglevel", "error", "-xerror"));
    command.addAll(List.of("-protocol_whitelist", "file", "-format_whitelist", CONTAINERS));
    // Even timestamps in place of the file's leave ffmpeg no reason to repeat or drop a frame.
    command.addAll(List.of("-r", "25", "-i", "file:" + file.toAbsolutePath(), "-map", "0:V:0"));
    // Nothing is held back, so that every frame before a fault arrives.
    command.addAll(List.of("-threads", "1", "-flush_packets", "1"));
    command.addAll(List.of(outputOptions));
    command.add("pipe:1");
    try {
      process = Children.foreign(command).start();
    } catch (IOException e) {
      throw new IOException(
          "reading video needs ffmpeg on the PATH (sudo apt-get install ffmpeg);"
              + " for raw frames, give --size",
          e);
    }
    listener = Thread.ofPlatform().daemon().name("kiln-ffmpeg").start(this::listen);
  }

  private void listen() {
    try (InputStream errors = process.getErrorStream()) {
      complaints = new String(errors.readNBytes(MAX_COMPLAINT_BYTES), UTF_8).strip();
      errors.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // The process was stopped, and nobody will ask what it said.
    }
  }

  InputStream output() {
    return process.getInputStream();
  }

  /** Takes a whole pipeful at a time, where the JDK's adapter for streams would take 8 KiB. */
  @Override
  public int read(ByteBuffer into) throws IOException {
    int read = output().read(chunk, 0, Math.min(chunk.length, into.remaining()));
    into.put(chunk, 0, Math.max(read, 0));
    return read;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  /** Waits for the end of a run whose output has all been read. Returns "" if it had no errors. */
  String awaitErrors() throws IOException {
    try {
      int status = process.waitFor();
      listener.join();
      return complaints.isEmpty() && status != 0 ? "it ended with status " + status : complaints;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  @Override
  public void close() {
    open = false;
    process.destroyForcibly();
  }
}
