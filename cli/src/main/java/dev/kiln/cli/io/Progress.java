package dev.kiln.cli.io;

import java.text.DecimalFormat;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error, if that is a terminal. It appears only once a job has run for a
 * moment, stays below the results, and is erased at the end.
 */
public final class Progress implements AutoCloseable {
  /** The total of a job whose length is not known. */
  public static final long UNKNOWN = -1;

  private static final long DELAY_NANOS = 200_000_000;
  private static final int WIDTH = 79;
  private static final String ERASE_LINE = "\r\033[K";
  // A bar that wrapped in a narrow window could not be erased.
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  private final Session session;
  private final String task;
  private final long total;
  private final long started = System.nanoTime();
  private volatile @Nullable ProgressBar bar;
  private String shown = "";
  private boolean closed;

  /** Starts a job of {@code total} steps, or of {@link #UNKNOWN} length. */
  public Progress(Session session, String task, long total) {
    this.session = session;
    this.task = task;
    this.total = total;
  }

  /** Records the steps done so far. Calls must not overlap. */
  public void stepTo(long done) {
    ProgressBar current = bar;
    if (current != null) {
      current.stepTo(done);
    } else if (session.errIsTerminal() && System.nanoTime() - started > DELAY_NANOS) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(100)
              .showSpeed(new DecimalFormat("0"))
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
              .build();
    }
  }

  /**
   * Runs {@code printing}, which writes whole lines to the terminal, with the bar out of its way.
   */
  public synchronized void above(Runnable printing) {
    String line = shown;
    draw("");
    printing.run();
    draw(line);
  }

  private synchronized void draw(String line) {
    if (!closed && !line.equals(shown)) {
      session.err().print(line.isEmpty() ? ERASE_LINE : ERASE_LINE + WRAP_OFF + line + WRAP_ON);
      session.err().flush();
      shown = line;
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      draw("");
      closed = true;
    }
    ProgressBar current = bar;
    if (current != null) {
      current.close();
    }
  }
}
