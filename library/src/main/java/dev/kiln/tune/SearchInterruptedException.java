package dev.kiln.tune;

/**
 * A candidate hung or took the device down, so this process cannot go on with the search. The trial
 * is recorded, and the same search in a new process continues after it.
 */
public final class SearchInterruptedException extends RuntimeException {
  SearchInterruptedException(Trial trial) {
    super(trial.configuration() + " left the device unusable: " + trial.detail());
  }
}
