package dev.kiln.select;

import dev.kiln.Engine;
import java.util.List;

/** A job by which engines are compared. {@link Workloads} has Kiln's own. */
public interface Workload {
  /** One engine's copy of the job. All calls come on one thread, which is Kiln's. */
  interface Trial extends AutoCloseable {
    /**
     * Does the job once, from input in the host's memory to output there. This is what is timed,
     * and it is called many times.
     */
    void run();

    /** Whether the last run's output is right. It is asked after the first run and the last. */
    boolean isRight();

    /** Frees what the trial holds. */
    @Override
    default void close() {}
  }

  /** The name under which scores are stored. */
  String name();

  /** Raise this when the job changes, so that earlier scores no longer count. */
  int version();

  /** Sets the job up, which is not timed: makes input, opens a context and builds kernels. */
  Trial prepare(Engine engine, long size);

  /** Whether {@link #prepare} takes {@link Engine#JAVA}, which then competes. */
  default boolean runsOnJava() {
    return false;
  }

  /** What a device needs for a job of this size. By default, a compiler. */
  default List<Requirement> requirements(long size) {
    return List.of(Requirement.compiler());
  }

  /** The size of the job if the caller names none, in a unit of the workload's own choice. */
  default long typicalSize() {
    return 1;
  }

  /**
   * The size that is measured for a job of this size, so that similar jobs share their scores. By
   * default it is the nearest whole power of the square root of 2.
   */
  default long sizeClass(long size) {
    return Math.round(StrictMath.pow(2, Math.rint(2 * Math.log((double) size) / Math.log(2)) / 2));
  }
}
