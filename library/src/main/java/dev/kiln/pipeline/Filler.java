package dev.kiln.pipeline;

/**
 * Writes one item's input straight into a pipeline's memory, on the thread that submits it.
 *
 * @param <T> what it writes into
 * @param <E> what it may throw, which reaches the submitter
 */
@FunctionalInterface
public interface Filler<T, E extends Exception> {
  /** Overwrites all of {@code target} and returns true, or returns false to submit nothing. */
  boolean fill(T target) throws E;
}
