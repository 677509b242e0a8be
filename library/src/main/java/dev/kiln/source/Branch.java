package dev.kiln.source;

import org.jspecify.annotations.Nullable;

/**
 * One arm of a conditional, in one visit to its file. {@link Preprocessor} decides it on demand.
 */
final class Branch {
  static final int UNDECIDED = -1;

  /** The enclosing branch, or for a later arm, the arm before. Null if decided from the start. */
  final @Nullable Branch before;

  final @Nullable Site site;

  /** When the driver takes this arm. */
  int taken;

  /** When the driver reaches this conditional and takes neither this arm nor an earlier one. */
  int passed = Conditions.NEVER;

  /** Whether its test asked something that the driver would answer differently. */
  boolean needsHost;

  Branch(int taken) {
    this.before = null;
    this.site = null;
    this.taken = taken;
  }

  Branch(Branch before, Site site) {
    this.before = before;
    this.site = site;
    this.taken = UNDECIDED;
  }
}
