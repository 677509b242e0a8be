package dev.kiln.bench;

import static org.apache.spark.sql.functions.sum;

import dev.kiln.Device;
import dev.kiln.spark.Camera;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The camera job over a file of raw 1080p frames in the page cache, against {@code kiln frames} on
 * the same cores. Spark's times are for the whole query, and the command's leave out its start-up.
 */
final class SparkFrames {
  private static final FrameFormat FORMAT = new FrameFormat(1920, 1080, PixelFormat.RGBA);
  private static final int PER_FILE = 32;

  private SparkFrames() {}

  static void run(Run run, Device device, SparkSession spark) throws Exception {
    Path file = Files.createTempFile("kiln-bench", ".rgba");
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        byte[] frame = new byte[(int) FORMAT.byteSize()];
        for (int i = 0; i < PER_FILE; i++) {
          new SplittableRandom(i).nextBytes(frame);
          out.write(frame);
        }
      }
      compare(run, device, spark, Collections.nCopies(run.quick ? 80 : 250, file.toString()));
    } finally {
      Files.delete(file);
    }
  }

  private static void compare(Run run, Device device, SparkSession spark, List<String> files)
      throws Exception {
    int frames = PER_FILE * files.size();
    double inSpark = Double.MAX_VALUE;
    double alone = Double.MAX_VALUE;
    for (int round = 0; round < (run.quick ? 3 : 5); round++) {
      List<String> lines = FramesGroup.runCommand(device, FORMAT, files);
      long expected = 0;
      for (String line : lines.subList(0, frames)) {
        expected += Run.JSON.readTree(line).path("count").asLong();
      }
      alone = Math.min(alone, 1000 * Run.JSON.readTree(lines.getLast()).path("seconds").asDouble());

      long start = System.nanoTime();
      Dataset<Row> counts =
          Camera.standard().countRawFiles(spark, FORMAT, files.toArray(String[]::new));
      Run.check(counts.agg(sum("count")).first().getLong(0) == expected, "Spark's counts");
      inSpark = Math.min(inSpark, (System.nanoTime() - start) / 1e6);
    }
    run.report(
        "spark frames 1920x1080 from raw files",
        device.name(),
        "kiln frames",
        inSpark / frames,
        alone / frames,
        0.8);
  }
}
