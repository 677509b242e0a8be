package dev.kiln.pipeline;

import dev.kiln.Span;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes spans as they come, in the Trace Event format that Perfetto and Chrome open, with a track
 * for each queue. A failure to write is kept for {@link #close}, so that it cannot cost any work.
 * Thread-safe.
 */
public final class ChromeTrace implements Consumer<Span>, Closeable {
  private static final class Row {
    final int id;
    long endNanos = Long.MIN_VALUE;

    Row(int id) {
      this.id = id;
    }
  }

  private final Writer out;
  private final long originNanos = System.nanoTime();
  private final Map<String, List<Row>> tracks = new HashMap<>();
  private int rowCount;
  private boolean closed;
  private @Nullable IOException failure;

  /** Starts a trace, whose time counts from now. Closing it closes {@code out}. */
  public ChromeTrace(Writer out) {
    this.out = out;
    write(
        "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Kiln\"}}");
  }

  @Override
  public synchronized void accept(Span span) {
    if (closed) {
      return;
    }
    int row = rowFor(span);
    write(
        ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":"
            + row
            + ",\"name\":"
            + quoted(span.name())
            + ",\"cat\":"
            + quoted(span.kind().label())
            + ",\"ts\":"
            + micros(span.startNanos() - originNanos)
            + ",\"dur\":"
            + micros(span.nanos())
            + ",\"args\":{\"label\":"
            + quoted(span.label())
            + ",\"bytes\":"
            + span.bytes()
            + "}}");
  }

  /** Viewers drop spans that overlap in one row, as those of several threads or contexts can. */
  private int rowFor(Span span) {
    List<Row> rows = tracks.computeIfAbsent(span.track(), _ -> new ArrayList<>());
    Row row = rows.stream().filter(r -> r.endNanos <= span.startNanos()).findFirst().orElse(null);
    if (row == null) {
      row = new Row(++rowCount);
      rows.add(row);
      write(
          ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":"
              + row.id
              + ",\"name\":\"thread_name\",\"args\":{\"name\":"
              + quoted(span.track())
              + "}}");
    }
    row.endNanos = span.startNanos() + span.nanos();
    return row.id;
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  private static String quoted(String text) {
    var json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }

  private void write(String text) {
    try {
      if (failure == null) {
        out.write(text);
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Ends the trace. Close the pipeline or context first, since its last spans come then. */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (out) {
      write("\n]}\n");
      if (failure != null) {
        throw failure;
      }
    }
  }
}
