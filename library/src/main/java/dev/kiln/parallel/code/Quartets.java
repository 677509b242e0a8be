package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds loads, or stores, of four neighbouring elements that one instruction could do. A GPU needs
 * that where neighbouring indices reach far apart, as when each goes along a row of its own.
 */
public final class Quartets {
  public static final int SIZE = 4;

  private static final int DEPTH = 8;

  /** An integer as a constant and multiples of other steps. */
  private record Sum(Map<Integer, Long> multiples, long constant) {
    Sum plus(Sum other, long factor) {
      Map<Integer, Long> both = new HashMap<>(multiples);
      for (var term : other.multiples.entrySet()) {
        both.put(term.getKey(), both.getOrDefault(term.getKey(), 0L) + factor * term.getValue());
      }
      return new Sum(both, constant + factor * other.constant);
    }
  }

  private static final Sum ZERO = new Sum(Map.of(), 0);

  private final Routine routine;

  /** For each step in a quartet, all four in the order of their addresses. */
  private final Map<Integer, List<Integer>> found = new HashMap<>();

  /** The accesses of one kind since anything that they must not pass. */
  private final List<Integer> run = new ArrayList<>();

  private Quartets(Routine routine) {
    this.routine = routine;
  }

  /**
   * For each step in a quartet, its four steps, which also stand in that order in their block. The
   * loads may all be done in the first's place, and the stores in the last's.
   */
  public static Map<Integer, List<Integer>> in(Routine routine, BitSet needed) {
    var quartets = new Quartets(routine);
    for (Block block : routine.blocks()) {
      for (int position : block.steps) {
        if (needed.get(position) && routine.step(position).operator() instanceof Action action) {
          quartets.meet(position, action);
        }
      }
      quartets.endRun();
    }
    return quartets.found;
  }

  private void meet(int position, Action action) {
    switch (action) {
      case INDEX, ARGUMENT, PHI, ASSIGN, WITHIN, CALL -> {}
      case LOAD, STORE -> {
        if (!run.isEmpty() && routine.step(run.getFirst()).operator() != action) {
          endRun();
        }
        run.add(position);
      }
      default -> endRun();
    }
  }

  private void endRun() {
    List<Sum> addresses = new ArrayList<>();
    for (int position : run) {
      addresses.add(sumOf(routine.step(position).operands().getFirst(), DEPTH));
    }
    for (int first = 0; first + SIZE <= run.size(); first++) {
      List<Integer> members = startingAt(first, addresses);
      for (int member : members.size() == SIZE ? members : List.<Integer>of()) {
        found.put(member, members);
      }
    }
    run.clear();
  }

  private List<Integer> startingAt(int first, List<Sum> addresses) {
    Step head = routine.step(run.get(first));
    Memory memory = routine.memories().get(head.slot());
    Sum start = addresses.get(first);
    long unit = head.kind().bytes() / memory.kind().bytes();
    List<Integer> members = new ArrayList<>();
    if (!memory.holdsUsersData() || isSharedWithNeighbours(start, unit)) {
      return members;
    }
    for (int i = first; i < run.size() && members.size() < SIZE; i++) {
      Step step = routine.step(run.get(i));
      boolean isAlike =
          step.slot() == head.slot()
              && step.kind() == head.kind()
              && addresses.get(i).multiples.equals(start.multiples);
      long distance = addresses.get(i).constant - start.constant;
      boolean isApart = isAlike && (distance <= -unit || distance >= SIZE * unit);
      if (!found.containsKey(run.get(i)) && isAlike && distance == members.size() * unit) {
        members.add(run.get(i));
      } else if (members.isEmpty() || (step.operator() == Action.STORE && !isApart)) {
        break; // Another store might be to the same element.
      }
    }
    return members;
  }

  /** Whether the next index in x starts among the same four, so that few would be aligned. */
  private boolean isSharedWithNeighbours(Sum address, long unit) {
    for (var term : address.multiples.entrySet()) {
      Step step = routine.step(term.getKey());
      boolean isX =
          step.operator() == Action.PHASE || (step.operator() == Action.INDEX && step.slot() == 0);
      if (isX && term.getValue() % (SIZE * unit) != 0) {
        return true;
      }
    }
    return false;
  }

  private Sum sumOf(int value, int depth) {
    Step step = routine.step(value);
    if (step.operator() == Operator.CONSTANT) {
      return new Sum(Map.of(), step.word());
    }
    if (depth > 0 && step.text().equals(Action.EXACT)) {
      Sum a = sumOf(step.operands().getFirst(), depth - 1);
      if (step.operator() == Operator.CONVERT) {
        return a;
      }
      Sum b = sumOf(step.operands().getLast(), depth - 1);
      if (step.operator() != Operator.MULTIPLY) {
        return a.plus(b, step.operator() == Operator.ADD ? 1 : -1);
      }
      if (a.multiples.isEmpty() || b.multiples.isEmpty()) {
        return a.multiples.isEmpty() ? ZERO.plus(b, a.constant) : ZERO.plus(a, b.constant);
      }
    }
    return new Sum(Map.of(value, 1L), 0);
  }
}
