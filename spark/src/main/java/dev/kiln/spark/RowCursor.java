package dev.kiln.spark;

import java.util.Iterator;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Walks a partition that comes as rows or as columnar blocks, of which it can take many at once.
 */
final class RowCursor {
  /** Rows of a block, valid until the cursor moves on. */
  record Run(ColumnarBatch block, int from, int count) {}

  private final Iterator<?> source;
  private ColumnarBatch block = new ColumnarBatch(new ColumnVector[0], 0);
  private int position;
  private boolean refused;

  /** The source has either {@link InternalRow}s, or {@link ColumnarBatch}es that are not empty. */
  RowCursor(Iterator<?> source) {
    this.source = source;
  }

  boolean hasNext() {
    return position < block.numRows() || source.hasNext();
  }

  /** A row that is valid until the cursor moves on. */
  InternalRow next() {
    if (position == block.numRows()) {
      Object next = source.next();
      if (next instanceof InternalRow row) {
        return row;
      }
      block = (ColumnarBatch) next;
      position = 0;
      refused = false;
    }
    return block.getRow(position++);
  }

  /**
   * Offers up to so many of the current block's remaining rows, and passes them if they are taken.
   * After a refusal, the rest of that block is not offered.
   *
   * @return how many were taken
   */
  int offerRun(int most, Predicate<Run> taker) {
    int count = Math.min(most, block.numRows() - position);
    if (refused || count == 0) {
      return 0;
    }
    refused = !taker.test(new Run(block, position, count));
    position += refused ? 0 : count;
    return refused ? 0 : count;
  }
}
