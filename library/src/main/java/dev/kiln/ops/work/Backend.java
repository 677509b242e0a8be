package dev.kiln.ops.work;

import dev.kiln.ops.tree.Plan;

/**
 * Runs plans. Arguments are checked, and a job is never empty. An output overlaps no input, except
 * that a map or a scan may write each element where it read it.
 */
public interface Backend {
  /** Words that are still to be combined in order: one, or far fewer than the job has elements. */
  long[] fold(Plan plan, Job job);

  /** The count for each bin. */
  long[] histogram(Plan plan, Job job);

  /**
   * Runs a map, scan, filter or scatter.
   *
   * @return the job's length, or for a filter how many were kept, even if they did not all fit
   */
  long write(Plan plan, Job job, Data output);

  /** Sorts the job's inputs where they are. */
  void sort(Plan plan, Job job);
}
