package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Instruction;

/** The instructions that a routine has beside the IR's operators. */
public enum Action implements Instruction {
  /** The index in the dimension that the word names. */
  INDEX,
  /** The captured number that the word names. */
  ARGUMENT,
  /** What {@link #ASSIGN} gave it on the way into its block. */
  PHI,
  /** Gives the first operand, a {@link #PHI}, the value of the second. */
  ASSIGN,
  /** Whether the first operand is at least 0, and less than the second, which is not negative. */
  WITHIN,
  /** The function of OpenCL C that the text names. */
  CALL,
  /** The element at the operand, in the memory that the word names. */
  LOAD,
  /** As {@link #LOAD}, with the value as the second operand. */
  STORE,
  /** As {@link #STORE}, by the atomic function that the text names. It gives the former value. */
  ATOMIC,
  /** Sets all of the memory that the word names to zero. */
  CLEAR,
  /**
   * Fails with the word's {@link Fault} unless the first operand holds. The other operands are the
   * fault's details.
   */
  CHECK,
  /** Starts a phase, which runs for each item below the operand, and gives that item. */
  PHASE,
  /** Ends a phase, and waits for the whole group. */
  END_PHASE;

  /** The text of a load or store whose address need not be a multiple of its size. */
  public static final String UNALIGNED = "unaligned";

  /** The text of an integer step that is known not to wrap, so that C's own operator does. */
  public static final String EXACT = "exact";

  @Override
  public int weight() {
    return 1;
  }

  /** Whether other steps can use this one. */
  public static boolean givesValue(Step step) {
    return !(step.operator() instanceof Action action)
        || !(action == ASSIGN
            || action == STORE
            || action == CLEAR
            || action == CHECK
            || action == END_PHASE);
  }

  public boolean writes() {
    return this == STORE || this == ATOMIC;
  }

  public boolean reads() {
    return this == LOAD || this == ATOMIC;
  }
}
