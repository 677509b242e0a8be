package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import dev.kiln.parallel.capture.Captures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a body does for one index. The first block holds only constants and arguments. The blocks of
 * a loop, and those of a phase, stand together.
 *
 * @param exit the block in which the body returns, or null if it always throws
 * @param places where each step came from
 * @param captures what its arguments and memories are read from
 * @param groupSize if an index is a group, the items that run its phases, and else 0
 */
public record Routine(
    Formula formula,
    List<Block> blocks,
    @Nullable Block exit,
    List<Memory> memories,
    List<Fault> faults,
    List<@Nullable Place> places,
    Captures captures,
    int groupSize,
    boolean relaxed) {

  /** This routine with other steps, in blocks that match its own by position. */
  Routine rewritten(List<Step> steps, List<@Nullable Place> origins, List<Block> others) {
    return new Routine(
        new Formula(steps, List.of()),
        others,
        exit == null ? null : others.get(exit.order),
        memories,
        faults,
        origins,
        captures,
        groupSize,
        relaxed);
  }

  /**
   * This routine with its other sums, products and widenings marked {@link Action#EXACT}. A driver
   * can then count a loop's turns, and step through addresses instead of working each one out.
   */
  public Routine wrappingOnly(BitSet wraps) {
    List<Step> steps = new ArrayList<>(formula.steps());
    for (int i = 0; i < steps.size(); i++) {
      if (!wraps.get(i) && mayBeExact(step(i))) {
        steps.set(i, step(i).withText(Action.EXACT));
      }
    }
    return rewritten(steps, places, blocks);
  }

  boolean mayBeExact(Step step) {
    if (step.operator() == Operator.CONVERT) {
      return step.kind() == Kind.LONG && formula.operandKind(step, 0) == Kind.INT;
    }
    return (step.kind() == Kind.INT || step.kind() == Kind.LONG)
        && (step.operator() == Operator.ADD
            || step.operator() == Operator.SUBTRACT
            || step.operator() == Operator.MULTIPLY);
  }

  public Step step(int position) {
    return formula.steps().get(position);
  }

  public int size() {
    return formula.steps().size();
  }

  public boolean isLoopHead(Block block) {
    for (Block later : blocks.subList(block.order, blocks.size())) {
      if (block.equals(later.next)) {
        return true;
      }
    }
    return false;
  }

  /** For each block, the number of loops that it is in. */
  public int[] loopDepths() {
    int[] depths = new int[blocks.size()];
    for (Block latch : blocks) {
      for (int i = latch.order; latch.next != null && i >= latch.next.order; i--) {
        depths[i]++;
      }
    }
    return depths;
  }

  /** The positions of all steps with this action. */
  public BitSet all(Action action) {
    var found = new BitSet();
    for (Block block : blocks) {
      for (int position : block.steps) {
        found.set(position, step(position).operator() == action);
      }
    }
    return found;
  }

  /** The steps that have to run if only these checks are made. */
  public BitSet needed(BitSet checks) {
    var roots = new ArrayDeque<Integer>();
    for (Block block : blocks) {
      for (int position : block.steps) {
        if (checks.get(position) || hasEffect(step(position))) {
          roots.add(position);
        }
      }
    }
    return withSources(roots);
  }

  /** The steps that have to run if all checks are made. */
  public BitSet neededWithChecks() {
    return needed(all(Action.CHECK));
  }

  /** The steps that decide a branch, a check or an address. */
  public BitSet steering() {
    var roots = new ArrayDeque<Integer>();
    for (Block block : blocks) {
      for (int position : block.steps) {
        if (step(position).operator() instanceof Action action
            && (action.reads() || action.writes() || action == Action.CHECK)) {
          roots.add(step(position).operands().getFirst());
        }
      }
    }
    return withSources(roots);
  }

  /** These steps, the branches' conditions, and all that they are computed from. */
  private BitSet withSources(ArrayDeque<Integer> pending) {
    Map<Integer, List<Integer>> assignments = new HashMap<>();
    for (Block block : blocks) {
      if (block.condition >= 0) {
        pending.add(block.condition);
      }
      for (int position : block.steps) {
        Step step = step(position);
        if (step.operator() == Action.ASSIGN) {
          assignments.putIfAbsent(step.operands().getFirst(), new ArrayList<>());
          assignments.get(step.operands().getFirst()).add(position);
        }
      }
    }
    var found = new BitSet();
    while (!pending.isEmpty()) {
      int position = pending.pop();
      if (!found.get(position)) {
        found.set(position);
        pending.addAll(step(position).operands());
        pending.addAll(assignments.getOrDefault(position, List.of()));
      }
    }
    return found;
  }

  private static boolean hasEffect(Step step) {
    return step.operator() instanceof Action action
        && (action.writes()
            || action == Action.CLEAR
            || action == Action.PHASE
            || action == Action.END_PHASE);
  }
}
