package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces branches over a few cheap steps, such as a clamp's, by choices. Indices that would part
 * at those can then run in step.
 */
public final class Flattener {
  private static final int MOST_STEPS = 24;

  private final Routine routine;
  private final BitSet needed;
  private final List<Step> steps;
  private final List<@Nullable Place> places;
  private final List<Block> blocks = new ArrayList<>();

  private Flattener(Routine routine, BitSet needed) {
    this.routine = routine;
    this.needed = needed;
    steps = new ArrayList<>(routine.formula().steps());
    places = new ArrayList<>(routine.places());
  }

  /** The same routine with only the needed steps, and fewer branches. */
  public static Routine flatten(Routine routine, BitSet needed) {
    var flattener = new Flattener(routine, needed);
    for (Block block : routine.blocks()) {
      flattener.blocks.add(new Block(block.order, null, false));
    }
    var absorbed = new BitSet();
    for (Block block : routine.blocks()) {
      if (!absorbed.get(block.order)) {
        flattener.copy(block, absorbed);
      }
    }
    return routine.rewritten(flattener.steps, flattener.places, flattener.blocks);
  }

  private void copy(Block block, BitSet absorbed) {
    Block copy = blocks.get(block.order);
    copy.steps.addAll(neededIn(block));
    List<Block> region = block.otherwise == null ? List.of() : cheapRegion(block);
    if (region.isEmpty()) {
      copy.condition = block.condition;
      copy.next = block.next == null ? null : blocks.get(block.next.order);
      copy.otherwise = block.otherwise == null ? null : blocks.get(block.otherwise.order);
      return;
    }
    Map<Block, Integer> reached = new HashMap<>();
    Map<Integer, Integer> assigned = new LinkedHashMap<>();
    leave(copy, block, -1, reached);
    for (Block inner : region.subList(0, region.size() - 1)) {
      absorbed.set(inner.order);
      int here = Objects.requireNonNull(reached.get(inner));
      for (int position : neededIn(inner)) {
        absorb(copy, position, here, assigned);
      }
      leave(copy, inner, here, reached);
    }
    for (var phi : assigned.entrySet()) {
      add(
          copy,
          new Step(
              Action.ASSIGN, kindOf(phi.getKey()), List.of(phi.getKey(), phi.getValue()), 0, ""));
    }
    copy.next = blocks.get(region.getLast().order);
  }

  private void absorb(Block into, int position, int reached, Map<Integer, Integer> assigned) {
    Step step = steps.get(position);
    if (step.operator() == Action.ASSIGN) {
      int value = step.operands().getLast();
      Integer other = assigned.get(step.operands().getFirst());
      assigned.put(
          step.operands().getFirst(),
          other == null ? value : apply(into, Operator.CHOOSE, step.kind(), reached, value, other));
      return;
    }
    if (step.operator() == Action.PHI) {
      int value = Objects.requireNonNull(assigned.remove(position));
      steps.set(position, new Step(Operator.CONVERT, step.kind(), List.of(value), 0, ""));
    } else {
      steps.set(position, step.withText("")); // It may be exact only under its branch.
    }
    into.steps.add(position);
  }

  /** Notes under which condition a block's successors are reached. For -1, it always is itself. */
  private void leave(Block into, Block block, int here, Map<Block, Integer> reached) {
    if (block.otherwise == null) {
      Integer other = reached.get(block.next);
      reached.put(
          block.next, other == null ? here : apply(into, Operator.OR, Kind.BOOL, here, other));
      return;
    }
    int holds = block.condition;
    int fails = apply(into, Operator.NOT, Kind.BOOL, holds);
    reached.put(block.next, here < 0 ? holds : apply(into, Operator.AND, Kind.BOOL, here, holds));
    reached.put(
        block.otherwise, here < 0 ? fails : apply(into, Operator.AND, Kind.BOOL, here, fails));
  }

  /** The blocks after a branch, up to and with the one where its sides meet. None if they cost. */
  private List<Block> cheapRegion(Block branch) {
    List<Block> region = new ArrayList<>();
    var pending = new BitSet();
    int cost = 0;
    for (Block block = branch; ; ) {
      if (block.next == null || block.repeats() || cost > MOST_STEPS) {
        return List.of();
      }
      pending.set(block.next.order);
      pending.set(Objects.requireNonNullElse(block.otherwise, block.next).order);
      block = routine.blocks().get(pending.nextSetBit(0));
      pending.clear(block.order);
      region.add(block);
      if (pending.isEmpty()) {
        return List.copyOf(region);
      }
      cost +=
          branch.dominates(block) && !routine.isLoopHead(block) ? costOf(block) : MOST_STEPS + 1;
    }
  }

  private int costOf(Block block) {
    int cost = block.otherwise == null ? 0 : 1;
    for (int position : neededIn(block)) {
      var operator = steps.get(position).operator();
      if (operator != Action.PHI) {
        boolean isCheap =
            operator == Action.ASSIGN || (operator instanceof Operator && operator.weight() <= 2);
        cost += isCheap ? 1 : MOST_STEPS + 1;
      }
    }
    return cost;
  }

  private List<Integer> neededIn(Block block) {
    List<Integer> found = new ArrayList<>(block.steps.size());
    for (int position : block.steps) {
      if (needed.get(position)) {
        found.add(position);
      }
    }
    return found;
  }

  private Kind kindOf(int position) {
    return steps.get(position).kind();
  }

  private int apply(Block into, Operator operator, Kind kind, Integer... operands) {
    return add(into, new Step(operator, kind, List.of(operands), 0, ""));
  }

  private int add(Block into, Step step) {
    into.steps.add(steps.size());
    steps.add(step);
    places.add(null);
    return steps.size() - 1;
  }
}
