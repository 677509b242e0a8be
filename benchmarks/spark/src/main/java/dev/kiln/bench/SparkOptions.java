package dev.kiln.bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import dev.kiln.Device;
import dev.kiln.spark.Output;
import dev.kiln.spark.RowKernel;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prices a cached table of options and sums the prices. Times are for the whole query. */
final class SparkOptions {
  private static final Column[] INPUTS = {col("spot"), col("strike"), col("years"), col("sigma")};

  private SparkOptions() {}

  static void run(Run run, Device device, SparkSession spark) throws Exception {
    int millions = Math.min(SparkGroup.CORES, 8) * (run.quick ? 2 : 3);
    warmUp(spark);
    Dataset<Row> options = options(spark, millions * 1_000_000L);
    String size = "spark " + millions + "M options, ";
    compare(run, device, size + "Merton", options, OptionModel.MERTON, "double8", 2);
    if (!run.quick) {
      compare(
          run, device, size + "Black-Scholes", options, OptionModel.BLACK_SCHOLES, "double8", 1);
      // No target: it shows what a driver loses when it does not vectorize exp and log itself.
      compare(
          run,
          device,
          size + "B-S without vectors",
          options,
          OptionModel.BLACK_SCHOLES,
          "double",
          0);
    }
    options.unpersist(true);
  }

  private static Dataset<Row> options(SparkSession spark, long rows) {
    return spark
        .range(0, rows, 1, SparkGroup.CORES)
        .selectExpr(
            "50 + 100 * rand(1) spot",
            "50 + 100 * rand(2) strike",
            "0.1d + 2.9d * rand(3) years",
            "0.1d + rand(4) / 2 sigma")
        .cache();
  }

  /** Long queries leave the JIT no core, and are too few for it to compile Spark's planner. */
  private static void warmUp(SparkSession spark) {
    Dataset<Row> few = options(spark, 200_000);
    for (int i = 0; i < 15; i++) {
      total(inKiln(few, OptionModel.MERTON, "double8"));
      total(inJava(few, OptionModel.MERTON));
    }
    few.unpersist(true);
  }

  private static Dataset<Row> inJava(Dataset<Row> options, OptionModel model) {
    return options.withColumn("call", udf(model, DoubleType).apply(INPUTS));
  }

  private static Dataset<Row> inKiln(Dataset<Row> options, OptionModel model, String real) {
    return RowKernel.of(model.source(real), "price")
        .apply(options, INPUTS[0], INPUTS[1], INPUTS[2], INPUTS[3], Output.of("call", DoubleType));
  }

  private static void compare(
      Run run,
      Device device,
      String name,
      Dataset<Row> options,
      OptionModel model,
      String real,
      double target)
      throws Exception {
    Dataset<Row> inJava = inJava(options, model);
    Dataset<Row> inKiln = inKiln(options, model, real);
    double[] totals = new double[2];
    double[] millis = run.race(() -> totals[0] = total(inKiln), () -> totals[1] = total(inJava));
    Run.check(Math.abs(totals[0] / totals[1] - 1) < 1e-10, name);
    run.report(name, device.name(), "Java UDF", millis[0], millis[1], target);
  }

  private static double total(Dataset<Row> priced) {
    return priced.agg(sum("call")).collectAsList().getFirst().getDouble(0);
  }
}
