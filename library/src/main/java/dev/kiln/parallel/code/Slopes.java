package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Instruction;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * How much each integer grows from one lane to the next. Some slopes are certain. Others hold for
 * most lanes, such as that of an index that is clamped at the edges, and must be tested.
 */
public final class Slopes {
  private static final long STEEPEST = 1 << 20;
  private static final Set<Instruction> SCALING =
      Set.of(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.CONVERT);

  /** 0 where none is known. */
  private final long[] slopes;

  private final BitSet certain = new BitSet();

  private final Routine routine;
  private final Divergence lanes;

  public Slopes(Routine routine, BitSet needed, Divergence lanes) {
    this.routine = routine;
    this.lanes = lanes;
    slopes = new long[routine.size()];
    for (Block block : routine.blocks()) {
      for (int position : block.steps) {
        Step step = routine.step(position);
        if (!needed.get(position) || (step.kind() != Kind.INT && step.kind() != Kind.LONG)) {
          continue;
        }
        if (step.operator() == Action.ASSIGN) {
          int phi = step.operands().getFirst();
          slopes[phi] = slopes[phi] != 0 ? slopes[phi] : of(step.operands().getLast());
        } else if (step.operator() != Action.PHI && lanes.varying.get(position)) {
          long slope = slopeOf(routine, step);
          slopes[position] = Math.abs(slope) < STEEPEST ? slope : 0;
          certain.set(
              position, of(position) != 0 && !lanes.lasting.get(position) && isLinear(block, step));
        }
      }
    }
  }

  /** A step's likely slope, or 0. */
  public long of(int position) {
    return slopes[position];
  }

  /** Whether its lanes always have that slope, unless they wrap. */
  public boolean isCertain(int position) {
    return certain.get(position);
  }

  /**
   * The step whose slope decides that of an address, which only scales and shifts it. That is the
   * cheaper one to test: it is often an int, and many addresses share it.
   */
  public int source(int position) {
    Step step = routine.step(position);
    List<Integer> varying = step.operands().stream().filter(lanes.varying::get).toList();
    if (varying.size() != 1
        || lanes.lasting.get(position)
        || of(varying.getFirst()) <= 0
        || !SCALING.contains(step.operator())) {
      return position;
    }
    boolean widens = step.operator() == Operator.CONVERT && step.kind() == Kind.LONG;
    return widens ? varying.getFirst() : source(varying.getFirst());
  }

  private long slopeOf(Routine routine, Step step) {
    if (!(step.operator() instanceof Operator operator)) {
      return step.operator() == Action.INDEX && step.slot() == 0 ? 1 : 0;
    }
    if (operator == Operator.CONSTANT) {
      return 0;
    }
    int a = step.operands().get(operator == Operator.CHOOSE ? 1 : 0);
    int b = step.operands().getLast();
    return switch (operator) {
      case ADD -> of(a) + of(b);
      case SUBTRACT -> of(a) - of(b);
      case MULTIPLY -> of(a) * factor(routine.step(b)) + of(b) * factor(routine.step(a));
      case MIN, MAX, CHOOSE, AND -> of(a) != 0 ? of(a) : of(b);
      case CONVERT, REMAINDER, ABS -> of(a);
      default -> 0;
    };
  }

  private static long factor(Step step) {
    return step.operator() == Operator.CONSTANT && Math.abs((double) step.word()) < STEEPEST
        ? step.word()
        : 0;
  }

  private boolean isLinear(Block block, Step step) {
    for (int operand : step.operands()) {
      if (lanes.varying.get(operand) && !isCertain(operand)) {
        return false;
      }
    }
    // An int may wrap between two lanes, and then its long would jump. An index never does, nor
    // does one that is proved to be positive in all of them.
    return step.operator() == Action.INDEX
        || step.operator() == Operator.ADD
        || step.operator() == Operator.SUBTRACT
        || step.operator() == Operator.MULTIPLY
        || (step.operator() == Operator.CONVERT
            && (step.kind() == Kind.INT
                || (step.text().equals(Action.EXACT) && !lanes.masked.get(block.order))
                || routine.step(step.operands().getFirst()).operator() == Action.INDEX));
  }
}
