package dev.kiln.spark;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One task's work on its rows, a batch at a time. Whatever it holds that is native, it hands to a
 * completion listener of the task, which runs however the task ends.
 */
interface Batch {
  /** Travels to the executors, and opens a batch there. */
  interface Factory extends Serializable {
    Batch open();
  }

  /** Takes the inputs in a row's first fields; false if one is null, and so the results are. */
  boolean add(InternalRow row);

  /** Takes all of a run's rows as {@link #add} would, or else none of them and returns false. */
  default boolean addAll(RowCursor.Run run) {
    return false;
  }

  /** The memory that the inputs so far and their results take. */
  long byteSize();

  /** Computes the results of the rows taken, of which there is at least one. */
  void run();

  /** Sets the fields of {@code results} for one of the rows taken, counted from 0. */
  void read(int index, InternalRow results);

  /** Starts the next batch. */
  void clear();
}
