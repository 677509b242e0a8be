package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a routine that does several indices along one dimension at once. What they have in common,
 * such as a load or a loop's counter, is done only once. They must take the same branches.
 */
public final class Tiler {
  private final Routine routine;
  private final BitSet varying;
  private final List<Step> steps = new ArrayList<>();
  private final List<@Nullable Place> places = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();

  /** For each step and copy, its new position. */
  private final int[][] copies;

  private Tiler(Routine routine, Divergence lanes, int count) {
    this.routine = routine;
    varying = lanes.varying;
    copies = new int[routine.size()][count];
  }

  /**
   * Whether the indices along a dimension take the same branches, and have no arrays of their own.
   */
  public static boolean canTile(Routine routine, BitSet needed, int dimension) {
    for (int position = -1; (position = needed.nextSetBit(position + 1)) >= 0; ) {
      if (routine.step(position).operator() == Action.CLEAR) {
        return false;
      }
    }
    return !new Divergence(routine, needed, dimension).hasPartings();
  }

  /**
   * The routine for {@code count} indices that lie {@code stride} apart. It has only the needed
   * steps, and a way that would throw ends in a check.
   */
  public static Routine tile(Routine routine, int dimension, int count, int stride) {
    BitSet needed = routine.neededWithChecks();
    var lanes = new Divergence(routine, needed, dimension);
    var tiler = new Tiler(routine, lanes, count);
    for (Block block : routine.blocks()) {
      tiler.blocks.add(new Block(block.order, null, false));
      for (int position : block.steps) {
        tiler.number(position, needed);
      }
    }
    return tiler.write(needed, lanes, dimension, stride);
  }

  /** Steps get their positions first, since an assignment comes before its phi. */
  private void number(int position, BitSet needed) {
    Step step = routine.step(position);
    boolean varies =
        varying.get(step.operator() == Action.ASSIGN ? step.operands().getFirst() : position);
    for (int copy = 0; copy < copies[position].length && needed.get(position); copy++) {
      copies[position][copy] = copy == 0 || varies ? reserve(step, position) : copies[position][0];
    }
  }

  private int reserve(Step step, int original) {
    steps.add(step);
    places.add(routine.places().get(original));
    return steps.size() - 1;
  }

  private Routine write(BitSet needed, Divergence lanes, int dimension, int stride) {
    for (Block block : routine.blocks()) {
      Block copy = blocks.get(block.order);
      if (lanes.doomed.get(block.order)) {
        continue;
      }
      for (int position : block.steps) {
        for (int i = 0; i < copies[position].length && needed.get(position); i++) {
          if (i == 0 || copies[position][i] != copies[position][0]) {
            writeStep(copy, position, i, dimension, stride);
          }
        }
      }
      List<Block> successors = lanes.successors(block);
      copy.next = successors.isEmpty() ? null : blocks.get(successors.getFirst().order);
      if (successors.size() == 2) {
        copy.condition = copies[block.condition][0];
        copy.otherwise = blocks.get(successors.getLast().order);
      } else if (block.otherwise != null) {
        guard(copy, block.condition, successors.contains(block.next));
      }
    }
    return routine.rewritten(steps, places, blocks);
  }

  private void writeStep(Block block, int position, int copy, int dimension, int stride) {
    Step step = routine.step(position);
    List<Integer> operands = new ArrayList<>();
    for (int operand : step.operands()) {
      operands.add(copies[operand][copy]);
    }
    var written = new Step(step.operator(), step.kind(), operands, step.word(), step.text());
    if (step.operator() == Action.INDEX && step.slot() == dimension && copy > 0) {
      var offset = new Step(Operator.CONSTANT, step.kind(), List.of(), (long) copy * stride, "");
      block.steps.add(reserve(offset, position));
      operands = List.of(copies[position][0], block.steps.getLast());
      written = new Step(Operator.ADD, step.kind(), operands, 0, Action.EXACT);
    }
    steps.set(copies[position][copy], written);
    block.steps.add(copies[position][copy]);
  }

  private void guard(Block block, int condition, boolean mustHold) {
    var kind = routine.step(condition).kind();
    for (int copy : copies[condition]) {
      int holds = copy;
      if (!mustHold) {
        holds = reserve(new Step(Operator.NOT, kind, List.of(copy), 0, ""), condition);
        block.steps.add(holds);
      }
      block.steps.add(reserve(new Step(Action.CHECK, kind, List.of(holds), 0, ""), condition));
    }
  }
}
