package dev.kiln.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.threads.Threads;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * One trial in a child process, watched by a thread of its own.
 *
 * <p>The time limit holds for each step that the child announces, so neither a slow JVM start nor a
 * host with many devices counts against a driver. A child that never announces one has touched no
 * driver, and proves nothing. A child never ends by itself: it is killed after its last line.
 */
final class Child {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);

  /** How long to wait for the last lines of a dead child, whose pipe a grandchild may hold open. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private static final String END_OF_OUTPUT = "";
  private static final int MAX_LINE = 8192;
  private static final int KILLED_EXIT = 128 + 9;
  private static final int TERMINATED_EXIT = 128 + 15;
  private static final int INTERRUPTED_EXIT = 128 + 2;

  private final Process process;
  private final Duration limit;
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private final List<String> lines = new ArrayList<>();
  private String step = "";

  private Child(Process process, Duration limit) {
    this.process = process;
    this.limit = limit;
  }

  /**
   * A trial under way.
   *
   * @param outcome cancelling it ends the child
   * @param gone done once the child has ended, which can take a GPU's driver 100 ms after a pass
   */
  record Running(CompletableFuture<Outcome> outcome, CompletableFuture<Boolean> gone) {}

  static Running start(Class<?> main, Request request, Duration limit) {
    var running = new Running(new CompletableFuture<>(), new CompletableFuture<>());
    Threads.named("probe")
        .start(() -> {
          try {
            running.outcome.complete(run(main, request, limit, running.outcome));
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            running.outcome.complete(Outcome.untried(String.valueOf(e.getMessage())));
          } finally {
            running.gone.complete(true);
          }
        });
    return running;
  }

  private static Outcome run(
      Class<?> main, Request request, Duration limit, CompletableFuture<Outcome> result)
      throws IOException, InterruptedException {
    try (var command = new ChildCommand(main)) {
      var child = new Child(command.start(), limit);
      try {
        Threads.named("probe-output").start(child::listen);
        Threads.named("probe-input").start(() -> child.send(request));
        Outcome outcome = child.watch(result);
        if (outcome.end() == Word.PASSED) {
          result.complete(outcome);
        }
        return outcome;
      } finally {
        child.process.descendants().forEach(ProcessHandle::destroyForcibly);
        child.process.destroyForcibly().waitFor(LAST_WORDS);
      }
    }
  }

  /** Closes the child's input too, so that no driver can wait for it. */
  private void send(Request request) {
    try (var input = new DataOutputStream(process.getOutputStream())) {
      request.write(input);
    } catch (IOException ended) {
      // Its watcher sees that.
    }
  }

  private Outcome watch(CompletableFuture<Outcome> result) throws InterruptedException {
    Deadline deadline = deadline(START_LIMIT);
    while (!result.isCancelled() && !deadline.hasPassed(System.nanoTime())) {
      boolean alive = process.isAlive();
      String line = heard.poll(alive ? 50 : LAST_WORDS.toMillis(), MILLISECONDS);
      if (line == null ? !alive : line.isEmpty() && process.waitFor(LAST_WORDS)) {
        int exit = process.exitValue();
        boolean killed = exit == KILLED_EXIT || exit == TERMINATED_EXIT || exit == INTERRUPTED_EXIT;
        return killed ? ended(Word.KILLED, "was killed") : ended(Word.CRASHED, "crashed");
      }
      if (line == null || line.isEmpty()) {
        continue;
      }
      lines.add(line);
      if (Word.STEP.begins(line)) {
        step = Word.STEP.textOf(line);
        deadline = deadline(limit);
      } else if (Word.PASSED.begins(line) || Word.WRONG.begins(line) || Word.FAILED.begins(line)) {
        return new Outcome(List.copyOf(lines));
      }
    }
    String seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
    return ended(Word.HUNG, "gave no answer for " + seconds + " s");
  }

  private Deadline deadline(Duration length) {
    return new Deadline(
        System.nanoTime(),
        length.toNanos(),
        () -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos());
  }

  private Outcome ended(Word word, String how) {
    if (step.isEmpty()) {
      return Outcome.untried("the child JVM did not start");
    }
    lines.add(word.line(how + " while " + step));
    return new Outcome(List.copyOf(lines));
  }

  /** Passes on the report's lines, and drops whatever else is printed, however much that is. */
  private void listen() {
    var line = new ByteArrayOutputStream();
    try (InputStream output = process.getInputStream()) {
      for (int next = output.read(); next >= 0; next = output.read()) {
        if (next == '\n') {
          String text = line.toString(UTF_8);
          if (text.startsWith(Request.MARK)) {
            heard.add(text.substring(Request.MARK.length()));
          }
          line.reset();
        } else if (line.size() < MAX_LINE) {
          line.write(next);
        }
      }
    } catch (IOException closed) {
      // The child has been ended.
    }
    heard.add(END_OF_OUTPUT);
  }
}
