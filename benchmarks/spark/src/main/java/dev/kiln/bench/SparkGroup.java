package dev.kiln.bench;

import dev.kiln.Device;
import dev.kiln.Devices;
import org.apache.spark.sql.SparkSession;

/** Kiln's Spark jobs on all of this machine's cores. {@link Bench} loads it by name. */
final class SparkGroup implements Bench.Group {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  @Override
  public void run(Run run) throws Exception {
    for (Device device : run.devices()) {
      try (SparkSession spark =
          SparkSession.builder()
              .master("local[" + CORES + "]")
              .config("spark.kiln.device", Devices.all().indexOf(device))
              .getOrCreate()) {
        SparkOptions.run(run, device, spark);
        SparkFrames.run(run, device, spark);
      }
    }
  }
}
