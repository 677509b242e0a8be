package dev.kiln.spark;

import java.io.Serializable;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;

/** When a batch is full. It may pass the limit of bytes by one row, or one columnar block. */
record BatchLimits(int rows, long bytes) implements Serializable {
  static final String ROWS = "spark.kiln.batchRows";
  static final String BYTES = "spark.kiln.batchBytes";

  private static final int MAX_ROWS = 1 << 26;
  private static final long MAX_BYTES = 1 << 30;

  static BatchLimits of(SparkSession spark) {
    String rows = spark.conf().get(ROWS, "65536");
    String bytes = spark.conf().get(BYTES, "16m");
    try {
      var limits =
          new BatchLimits(Integer.parseInt(rows.strip()), JavaUtils.byteStringAsBytes(bytes));
      if (limits.rows >= 1
          && limits.rows <= MAX_ROWS
          && limits.bytes >= 1
          && limits.bytes <= MAX_BYTES) {
        return limits;
      }
    } catch (IllegalArgumentException malformed) {
      // Reported below, with the settings' names.
    }
    throw new IllegalArgumentException(
        "%s must be from 1 to %d and %s from 1 to 1g, but they are %s and %s"
            .formatted(ROWS, MAX_ROWS, BYTES, rows, bytes));
  }

  boolean allowMore(int rowsSoFar, long bytesSoFar) {
    return rowsSoFar < rows && bytesSoFar < bytes;
  }

  BatchLimits withAtMost(int fewerRows) {
    return new BatchLimits(Math.min(rows, fewerRows), bytes);
  }
}
