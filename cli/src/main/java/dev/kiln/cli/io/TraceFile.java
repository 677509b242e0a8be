package dev.kiln.cli.io;

import dev.kiln.Span;
import dev.kiln.pipeline.ChromeTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;

/** The file of {@code --trace}. It grows under another name, and appears whole when closed. */
public final class TraceFile implements Consumer<Span>, AutoCloseable {
  private final Path file;
  private final Path partial;
  private final ChromeTrace trace;

  /** Fails now, before any work, if the file cannot be written or is one of the inputs. */
  public TraceFile(Path file, List<Path> inputs) {
    this.file = file;
    this.partial = WholeFiles.partialFor(file);
    WholeFiles.checkWritable("--trace", file, inputs);
    try {
      trace = new ChromeTrace(Files.newBufferedWriter(partial, StandardOpenOption.CREATE_NEW));
    } catch (IOException e) {
      throw CommandFailure.badInput("--trace " + file, e);
    }
    partial.toFile().deleteOnExit();
  }

  @Override
  public void accept(Span span) {
    trace.accept(span);
  }

  @Override
  public void close() {
    try {
      trace.close();
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw CommandFailure.jobFailed("--trace " + file, e);
    }
  }
}
