package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out the interval of each integer in a routine, for one launch's range and arguments.
 *
 * <p>It sweeps over the blocks until nothing changes. A loop's variable that grows is taken to grow
 * without end, and the branches that lead to a block narrow it again there.
 */
final class Bounds {
  /** How many enclosing branches narrow a block's values. */
  private static final int BRANCHES = 24;

  /** How deep a value from an earlier block is worked out again under those branches. */
  private static final int DEPTH = 3;

  /** After this many sweeps with no new block, a loop's variable that grows may be anything. */
  private static final int PATIENCE = 6;

  /** Drivers go wrong in widening negative ints, and the complement of the least. */
  private static final Interval WIDENS_EVERYWHERE = new Interval(0, Integer.MAX_VALUE - 1);

  private final Routine routine;
  private final BitSet needed;
  private final Inputs inputs;
  private final Interval[] values;
  private final BitSet reached = new BitSet();
  private final List<Integer> narrowed = new ArrayList<>();
  private final List<Interval> before = new ArrayList<>();

  /** The checks that may fail. */
  final BitSet checks = new BitSet();

  /** The integer steps whose result may wrap, or whose operand may be too odd to widen plainly. */
  final BitSet wraps = new BitSet();

  /** For each load and store that can be reached, its addresses. */
  final Interval[] addresses;

  Bounds(Routine routine, BitSet needed, Inputs inputs) {
    this.routine = routine;
    this.needed = needed;
    this.inputs = inputs;
    values = new Interval[routine.size()];
    addresses = new Interval[routine.size()];
    Arrays.fill(values, Interval.EMPTY);
    Arrays.fill(addresses, Interval.EMPTY);
    reached.set(0);
    boolean grew = true;
    for (int sweep = 0; grew; sweep++) {
      grew = false;
      int known = reached.cardinality();
      for (Block block : routine.blocks()) {
        grew |= reached.get(block.order) && sweep(block, sweep >= PATIENCE);
      }
      sweep = reached.cardinality() > known ? 0 : sweep;
    }
  }

  Interval of(int step) {
    return values[step];
  }

  private boolean sweep(Block block, boolean hurried) {
    assumeBranches(block.side, BRANCHES);
    List<Integer> assignments = new ArrayList<>();
    List<Interval> assigned = new ArrayList<>();
    for (int position : block.steps) {
      Step step = routine.step(position);
      if (step.operator() == Action.ASSIGN) {
        assignments.add(step.operands().getFirst());
        assigned.add(current(step.operands().getLast(), DEPTH));
      } else if (needed.get(position)) {
        visit(block, position, step);
      }
    }
    Interval condition = block.condition < 0 ? Interval.at(1) : current(block.condition, 1);
    if (block.next != null && condition.high() > 0) {
      reached.set(block.next.order);
    }
    if (block.otherwise != null && condition.low() <= 0) {
      reached.set(block.otherwise.order);
    }
    while (!narrowed.isEmpty()) {
      values[narrowed.removeLast()] = before.removeLast();
    }
    boolean grew = false;
    for (int i = 0; i < assignments.size(); i++) {
      grew |= assign(assignments.get(i), assigned.get(i), block.repeats(), hurried);
    }
    return grew;
  }

  private void visit(Block block, int position, Step step) {
    if (step.operator() instanceof Action action) {
      if (action == Action.CHECK && current(step.operands().getFirst(), 1).low() <= 0) {
        checks.set(position);
      } else if (action.reads() || action.writes()) {
        Interval address = current(step.operands().getFirst(), DEPTH);
        addresses[position] = addresses[position].hull(address);
      } else if (action == Action.PHASE) {
        reached.set(endOfPhase(block).order); // Items get there even if they all fail.
      }
    }
    if (routine.mayBeExact(step) && mayWrap(step)) {
      wraps.set(position);
    }
    if (step.operator() != Action.PHI) {
      values[position] = values[position].hull(compute(step, DEPTH));
    }
  }

  private boolean mayWrap(Step step) {
    Interval a = current(step.operands().getFirst(), DEPTH);
    Interval b = current(step.operands().getLast(), DEPTH);
    if (step.operator() == Operator.CONVERT) {
      return !WIDENS_EVERYWHERE.contains(a);
    }
    return !a.isEmpty()
        && !b.isEmpty()
        && Interval.mayWrap((Operator) step.operator(), step.kind(), a, b);
  }

  private Block endOfPhase(Block start) {
    Block end = start;
    while (end.steps.isEmpty()
        || routine.step(end.steps.getFirst()).operator() != Action.END_PHASE) {
      end = routine.blocks().get(end.order + 1);
    }
    return end;
  }

  private boolean assign(int phi, Interval value, boolean repeats, boolean hurried) {
    Interval old = values[phi];
    if (!needed.get(phi) || old.contains(value)) {
      return false;
    }
    Interval all = Interval.of(routine.step(phi).kind());
    values[phi] =
        repeats
            ? new Interval(
                value.low() < old.low() || hurried ? all.low() : old.low(),
                value.high() > old.high() || hurried ? all.high() : old.high())
            : old.hull(value);
    return repeats;
  }

  /** A value as far as it is known in the block in hand. */
  private Interval current(int position, int depth) {
    Step step = routine.step(position);
    Interval known = values[position];
    boolean mayNarrow = depth > 0 && !narrowed.isEmpty() && step.operator() instanceof Operator;
    return mayNarrow && !known.isPoint() ? known.meet(compute(step, depth - 1)) : known;
  }

  private Interval compute(Step step, int depth) {
    Interval all = Interval.of(step.kind());
    if (step.kind().isFloating()) {
      return all;
    }
    if (step.operator() == Operator.CONSTANT) {
      return Interval.at(step.word());
    }
    if (step.operator() == Action.INDEX) {
      return inputs.range()[step.slot()];
    }
    if (step.operator() == Action.ARGUMENT) {
      return Objects.requireNonNullElse(inputs.numbers()[step.slot()], all);
    }
    if (step.operator() == Action.LOAD) {
      Memory memory = routine.memories().get(step.slot());
      return memory.role() == Memory.Role.COLUMN
          ? Objects.requireNonNullElse(inputs.numbers()[memory.number()], all)
          : all;
    }
    if (step.operands().isEmpty() || routine.formula().operandKind(step, 0).isFloating()) {
      return all;
    }
    Interval a = current(step.operands().getFirst(), depth);
    Interval b = step.operands().size() == 1 ? a : current(step.operands().getLast(), depth);
    if (a.isEmpty() || b.isEmpty()) {
      return step.operator() == Operator.CHOOSE ? all : Interval.EMPTY;
    }
    if (step.operator() == Operator.CHOOSE) {
      Interval then = current(step.operands().get(1), depth);
      return a.low() > 0 ? then : a.high() <= 0 ? b : then.hull(b);
    }
    if (step.operator() instanceof Operator operator) {
      return Interval.of(operator, step.kind(), routine.formula().operandKind(step, 0), a, b);
    }
    if (step.operator() == Action.WITHIN) {
      return Interval.truth(a.low() >= 0 && a.high() < b.low(), false);
    }
    return step.operator() == Action.PHASE ? new Interval(0, a.high() - 1) : all;
  }

  /** From the outermost, so that an inner comparison sees what the outer ones have shown. */
  private void assumeBranches(@Nullable Block side, int most) {
    if (side != null && side.dominator != null && most > 0) {
      assumeBranches(side.dominator.side, most - 1);
      assume(routine.step(side.dominator.condition), side.equals(side.dominator.next));
    }
  }

  private void assume(Step comparison, boolean holds) {
    if (comparison.operands().size() != 2
        || !(comparison.operator() instanceof Operator operator)) {
      return;
    }
    Kind kind = routine.formula().operandKind(comparison, 0);
    int a = comparison.operands().getFirst();
    int b = comparison.operands().getLast();
    if (kind != Kind.INT && kind != Kind.LONG) {
      return;
    }
    if (operator == Operator.EQUAL) {
      narrow(a, holds ? values[b] : values[a].without(values[b]));
      narrow(b, holds ? values[a] : values[b].without(values[a]));
    } else if (operator == Operator.LESS || operator == Operator.AT_MOST) {
      int lesser = holds ? a : b;
      int greater = holds ? b : a;
      boolean strictly = holds == (operator == Operator.LESS);
      long high = values[greater].high();
      long low = values[lesser].low();
      Interval below = new Interval(Long.MIN_VALUE, high);
      Interval above = new Interval(low, Long.MAX_VALUE);
      narrow(lesser, strictly ? below.without(Interval.at(high)) : below);
      narrow(greater, strictly ? above.without(Interval.at(low)) : above);
    }
  }

  private void narrow(int position, Interval limits) {
    narrowed.add(position);
    before.add(values[position]);
    values[position] = values[position].meet(limits);
  }
}
