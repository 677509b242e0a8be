package dev.kiln.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Reads a dataset's columns with nothing boxed. Plain columns of a columnar source, such as Parquet
 * or a cached table, are read in place: packing them into rows would cost more than many a kernel.
 */
final class InternalRows {
  private InternalRows() {}

  /** These columns for a {@link RowCursor}. */
  static JavaRDD<?> read(Dataset<?> data, List<Column> columns) {
    QueryExecution query = select(data, columns);
    SparkPlan source = query.executedPlan();
    while (onlyRepacks(source)) {
      source = source.children().head();
    }
    if (!source.supportsColumnar()) {
      return query.toRdd().toJavaRDD();
    }
    int[] chosen = idsOf(query.executedPlan()).stream().mapToInt(idsOf(source)::indexOf).toArray();
    return source
        .executeColumnar()
        .toJavaRDD()
        .filter(block -> block.numRows() > 0)
        .map(block -> pick(block, chosen));
  }

  static QueryExecution select(Dataset<?> data, List<Column> columns) {
    return data.select(columns.toArray(Column[]::new)).queryExecution();
  }

  private static boolean onlyRepacks(SparkPlan plan) {
    if (plan instanceof ProjectExec project) {
      List<NamedExpression> fields = CollectionConverters.asJava(project.projectList());
      return fields.stream().allMatch(Attribute.class::isInstance);
    }
    return plan instanceof WholeStageCodegenExec
        || plan instanceof ColumnarToRowExec
        || plan instanceof InputAdapter;
  }

  private static List<ExprId> idsOf(SparkPlan plan) {
    List<ExprId> ids = new ArrayList<>();
    CollectionConverters.asJava(plan.output()).forEach(field -> ids.add(field.exprId()));
    return ids;
  }

  private static ColumnarBatch pick(ColumnarBatch batch, int[] chosen) {
    var vectors = Arrays.stream(chosen).mapToObj(batch::column).toArray(ColumnVector[]::new);
    return new ColumnarBatch(vectors, batch.numRows());
  }
}
