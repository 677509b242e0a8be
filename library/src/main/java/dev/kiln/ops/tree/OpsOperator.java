package dev.kiln.ops.tree;

import dev.kiln.internal.ir.Instruction;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Node;
import java.util.List;

/** The instructions that operations add to the IR. Each backend writes its own code for them. */
public enum OpsOperator implements Instruction {
  /** The current element of the input whose position is the step's word. */
  INPUT(1),
  /** The left (word 0) or right (word 1) side of an associative operation. */
  SIDE(0),
  /** The scalar that the step's text names. */
  PARAMETER(0),
  /** A user's number, in the step's word. It is passed like a parameter; see {@link Numbers}. */
  NUMBER(0),
  /** The position of the current element. */
  INDEX(1),
  /** An element of the table whose position is the step's word, or 0 past its end. */
  LOOKUP(16),
  /** The OpenCL C expression in the step's text. */
  SNIPPET(64),
  /** The quotient of integers, where {@code x / 0} is 0. */
  DIVIDE(8),
  /** The remainder of integers, where {@code x % 0} is {@code x}. */
  REMAINDER(32);

  /** The text of a {@link #LOOKUP} whose position is inside its table for every input. */
  public static final String INSIDE = "inside";

  private final int weight;

  OpsOperator(int weight) {
    this.weight = weight;
  }

  public static Node parameter(Kind kind, String name) {
    return new Node(PARAMETER, kind, List.of(), 0, name);
  }

  /** This instruction as an expression with no operands. */
  public Node leaf(Kind kind, long word) {
    return new Node(this, kind, List.of(), word, "");
  }

  @Override
  public int weight() {
    return weight;
  }
}
