package dev.kiln.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An executor without OpenCL, in an application that also uses Kryo. */
class NoDeviceIT {
  private static SparkSession spark;

  @BeforeAll
  static void start() throws Exception {
    spark =
        Sessions.cluster(
            1,
            Map.of(
                "spark.executorEnv.KILN_OPENCL", "off",
                "spark.serializer", "org.apache.spark.serializer.KryoSerializer"));
  }

  @AfterAll
  static void stop() {
    Sessions.stop(spark);
  }

  @Test
  void theCameraRunsInJava(@TempDir Path folder) throws Exception {
    Path raw = Samples.write(folder.resolve("frames.rgba"), Samples.frames(9));
    Dataset<Row> counts = Camera.standard().countRawFiles(spark, Samples.FORMAT, raw.toString());
    assertThat(Samples.longs(counts, "count")).isEqualTo(Samples.counts(Samples.frames(9)));
  }

  @Test
  void aKernelFailsWithTheReason() {
    assertThatThrownBy(Samples.squares(spark.range(1), col("id"))::collectAsList)
        .hasMessageContainingAll("needs an OpenCL device", "KILN_OPENCL is off");
  }
}
