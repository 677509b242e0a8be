package dev.kiln.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** The tests' Spark sessions. driver.options keeps them on the loopback interface. */
final class Sessions {
  static final Path DISTRIBUTION = Path.of("target/kiln-spark").toAbsolutePath();

  private Sessions() {}

  /** One session for all tests that need no cluster. It tries a task twice. */
  static SparkSession local() {
    return builder().master("local[2,2]").getOrCreate();
  }

  private static SparkSession.Builder builder() {
    return SparkSession.builder()
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString());
  }

  /** Executors in processes of their own, which get Kiln as they would from {@code --jars}. */
  static SparkSession cluster(int executors, Map<String, Object> settings) throws IOException {
    if (SparkSession.getDefaultSession().isDefined()) {
      stop(SparkSession.getDefaultSession().get());
    }
    Path home = Path.of(System.getenv("SPARK_HOME"));
    FileUtils.deleteDirectory(home.toFile());
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      boolean kilns = jar.getFileName().toString().startsWith("kiln") || entry.contains("monkeys");
      if (entry.endsWith(".jar") && !kilns) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    String tests = home.resolve("tests.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", tests, "-C", "target/test-classes", "dev");
    List<String> shipped = new ArrayList<>(List.of(tests));
    try (Stream<Path> files = Files.list(DISTRIBUTION)) {
      files.map(Path::toString).filter(name -> name.endsWith(".jar")).forEach(shipped::add);
    }
    return builder()
        .master("local-cluster[" + executors + ",2,1024]")
        .config("spark.jars", String.join(",", shipped))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.scheduler.minRegisteredResourcesRatio", 1)
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
        .config(settings)
        .getOrCreate();
  }

  static List<ProcessHandle> executors() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("java"))
        .toList();
  }

  /** Stops a cluster and waits for its processes. */
  static void stop(SparkSession spark) {
    List<ProcessHandle> executors = executors();
    spark.stop();
    for (ProcessHandle executor : executors) {
      executor.destroyForcibly();
      executor.onExit().join();
    }
  }

  static <T> T withBatchRows(SparkSession spark, int rows, Supplier<T> work) {
    spark.conf().set(BatchLimits.ROWS, rows);
    try {
      return work.get();
    } finally {
      spark.conf().unset(BatchLimits.ROWS);
    }
  }

  static void await(String what, Supplier<Boolean> condition) {
    for (long start = System.nanoTime(); !condition.get(); ) {
      if (System.nanoTime() - start > 120_000_000_000L) {
        throw new AssertionError("still waiting for " + what);
      }
      LockSupport.parkNanos(10_000_000);
    }
  }
}
