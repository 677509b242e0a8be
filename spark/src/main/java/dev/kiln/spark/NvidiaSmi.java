package dev.kiln.spark;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Turns one of nvidia-smi's indexes, which Spark's own discovery script gives, into a UUID. */
record NvidiaSmi(String command) implements UnaryOperator<String> {
  static final NvidiaSmi ON_PATH = new NvidiaSmi("nvidia-smi");

  private static final int PATIENCE_SECONDS = 60;

  @Override
  public String apply(String index) {
    try {
      for (String line : query().split("\\R", -1)) {
        String[] fields = line.split(",", -1);
        if (fields.length == 2 && fields[0].strip().equals(index)) {
          return fields[1].strip();
        }
      }
      throw new IOException("it lists no such index");
    } catch (IOException e) {
      throw new IllegalStateException(
          "Spark assigned the device %s, an index that only %s can explain, but %s; use kiln-gpus.sh as the discovery script"
              .formatted(index, command, e.getMessage()),
          e);
    }
  }

  /** The answer is far smaller than a pipe, so the process can end before it is read. */
  private String query() throws IOException {
    Process process =
        new ProcessBuilder(command, "--query-gpu=index,uuid", "--format=csv,noheader")
            .redirectErrorStream(true)
            .start();
    try (var output = process.inputReader()) {
      if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException("it gave no answer in " + PATIENCE_SECONDS + " seconds");
      }
      String text = output.readAllAsString();
      if (process.exitValue() != 0) {
        throw new IOException("it failed: " + text.strip());
      }
      return text;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting for " + command);
    } finally {
      process.destroyForcibly();
    }
  }
}
