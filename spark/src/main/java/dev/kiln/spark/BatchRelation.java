package dev.kiln.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A dataset with more columns, which batches compute.
 *
 * <p>It poses as a data source, because that is Spark's one stable interface that takes rows in
 * their internal form. It also says which columns a query needs, so the others are neither read nor
 * carried through a batch, and a query that needs no result touches no device.
 */
final class BatchRelation extends BaseRelation implements PrunedScan {
  private final String name;
  private final Dataset<?> data;
  private final List<Column> inputs;
  private final StructType results;
  private final Batch.Factory factory;
  private final BatchLimits limits;
  private final List<StructField> fields = new ArrayList<>();

  private BatchRelation(
      String name,
      Dataset<?> data,
      List<Column> inputs,
      StructType results,
      Batch.Factory factory,
      BatchLimits limits) {
    this.name = name;
    this.data = data;
    this.inputs = inputs;
    this.results = results;
    this.factory = factory;
    this.limits = limits;
    for (StructField field : data.drop(results.fieldNames()).schema().fields()) {
      var _ = column(field.name()); // Refuses an ambiguous name now, and not in some later query.
      fields.add(field);
    }
    fields.addAll(List.of(results.fields()));
  }

  /** The data with the results as its last columns, in place of any that have their names. */
  static Dataset<Row> append(
      String name,
      Dataset<?> data,
      List<Column> inputs,
      StructType results,
      Batch.Factory factory,
      BatchLimits limits) {
    requireClassicBatch(data);
    return data.sparkSession()
        .baseRelationToDataFrame(new BatchRelation(name, data, inputs, results, factory, limits));
  }

  static void requireClassicBatch(Dataset<?> data) {
    if (!(data instanceof org.apache.spark.sql.classic.Dataset<?>)) {
      throw new IllegalArgumentException(
          "Kiln cannot work through Spark Connect; submit the job to the cluster");
    }
    if (data.isStreaming()) {
      throw new IllegalArgumentException(
          "the dataset is a stream; apply Kiln inside writeStream().foreachBatch(...)");
    }
  }

  private Column column(String column) {
    return data.col("`" + column.replace("`", "``") + "`");
  }

  @Override
  public SQLContext sqlContext() {
    return data.sparkSession().sqlContext();
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(fields);
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // Without conversion, Spark takes the rows to be internal ones.
  public RDD<Row> buildScan(String[] required) {
    return (RDD<Row>) (RDD<?>) scan(List.of(required)).rdd();
  }

  private JavaRDD<InternalRow> scan(List<String> required) {
    List<String> computed = List.of(results.fieldNames());
    List<String> kept = required.stream().filter(column -> !computed.contains(column)).toList();
    List<Column> columns = new ArrayList<>(kept.stream().map(this::column).toList());
    if (kept.size() == required.size()) {
      return InternalRows.select(data, columns).toRdd().toJavaRDD();
    }
    columns.addAll(0, inputs);
    List<String> available = new ArrayList<>(kept);
    available.addAll(computed);
    var layout =
        new BatchIterator.Layout(
            inputs.size(),
            DataTypes.createStructType(kept.stream().map(schema()::apply).toList()),
            results,
            required.stream().map(available::indexOf).toList());
    return inBatches(InternalRows.read(data, columns), factory, layout, limits);
  }

  /** Static, so that the function does not take this relation along. */
  private static JavaRDD<InternalRow> inBatches(
      JavaRDD<?> rows, Batch.Factory factory, BatchIterator.Layout layout, BatchLimits limits) {
    return rows.mapPartitions(
        partition -> new BatchIterator(new RowCursor(partition), factory, layout, limits));
  }

  /** What query plans call it. */
  @Override
  public String toString() {
    return "Kiln " + name;
  }
}
