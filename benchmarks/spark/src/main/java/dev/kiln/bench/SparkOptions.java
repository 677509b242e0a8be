package dev.kiln.bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import dev.kiln.Device;
import dev.kiln.spark.JavaRowKernel;
import dev.kiln.spark.Output;
import dev.kiln.spark.RowKernel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    for (OptionModel model : OptionModel.values()) {
      Map<String, Dataset<Row>> forms = new LinkedHashMap<>();
      forms.put("Java UDF", inJava(options, model));
      forms.put("Java kernel", inJavaKernel(options, model));
      if (!Run.isGpu(device)) {
        forms.put("OpenCL C", inOpenClC(options, model, "double8"));
      }
      if (Run.isGpu(device) || model == OptionModel.BLACK_SCHOLES) {
        forms.put("OpenCL C without vectors", inOpenClC(options, model, "double"));
      }
      compare(run, device, size + model.title, forms, model == OptionModel.MERTON ? 2 : 1);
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
      total(inJavaKernel(few, OptionModel.MERTON));
      total(inOpenClC(few, OptionModel.MERTON, "double8"));
      total(inJava(few, OptionModel.MERTON));
    }
    few.unpersist(true);
  }

  private static Dataset<Row> inJava(Dataset<Row> options, OptionModel model) {
    return options.withColumn("call", udf(model, DoubleType).apply(INPUTS));
  }

  private static Dataset<Row> inOpenClC(Dataset<Row> options, OptionModel model, String real) {
    return RowKernel.of(model.source(real), "price")
        .apply(options, INPUTS[0], INPUTS[1], INPUTS[2], INPUTS[3], Output.of("call", DoubleType));
  }

  /** The UDF's own method, with nothing boxed. */
  private static Dataset<Row> inJavaKernel(Dataset<Row> options, OptionModel model) {
    return JavaRowKernel.of(
            batch -> {
              double[] spot = batch.doubles(0);
              double[] strike = batch.doubles(1);
              double[] years = batch.doubles(2);
              double[] sigma = batch.doubles(3);
              double[] call = batch.doubles(4);
              return row -> call[row] = model.price(spot[row], strike[row], years[row], sigma[row]);
            })
        .apply(options, INPUTS[0], INPUTS[1], INPUTS[2], INPUTS[3], Output.of("call", DoubleType));
  }

  /** The first form is the peer of the others. */
  private static void compare(
      Run run, Device device, String job, Map<String, Dataset<Row>> forms, double target)
      throws Exception {
    List<String> names = List.copyOf(forms.keySet());
    List<Dataset<Row>> queries = List.copyOf(forms.values());
    double[] totals = new double[queries.size()];
    var tasks = new Run.Task[queries.size()];
    Arrays.setAll(tasks, i -> () -> totals[i] = total(queries.get(i)));
    double[] millis = run.race(tasks);
    for (int i = 1; i < tasks.length; i++) {
      String name = job + ", " + names.get(i);
      Run.check(Math.abs(totals[i] / totals[0] - 1) < 1e-10, name);
      run.report(name, device.name(), names.getFirst(), millis[i], millis[0], target);
    }
  }

  private static double total(Dataset<Row> priced) {
    return priced.agg(sum("call")).collectAsList().getFirst().getDouble(0);
  }
}
