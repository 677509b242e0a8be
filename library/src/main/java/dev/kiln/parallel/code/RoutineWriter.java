package dev.kiln.parallel.code;

import dev.kiln.internal.ir.Formula;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Instruction;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import dev.kiln.parallel.capture.Captures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers a routine's steps and blocks. A step that every way here has passed is reused. */
public final class RoutineWriter {
  private final List<Step> steps = new ArrayList<>();
  private final List<@Nullable Place> places = new ArrayList<>();
  private final List<Block> homes = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Memory> memories = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private final Map<String, Integer> known = new HashMap<>();

  /** For each condition, the last block that branched on it. */
  private final Map<Integer, Block> branches = new HashMap<>();

  private final Simplifier simplifier;
  private final Block entry;

  /** Where steps go. */
  public Block block;

  /** Where they come from. */
  public @Nullable Place place;

  public RoutineWriter(boolean relaxed) {
    simplifier = new Simplifier(this, relaxed);
    entry = block = open(null, false);
    follow(List.of(entry));
  }

  public Routine finish(@Nullable Block exit, Captures captures, int groupSize) {
    var formula = new Formula(steps, List.of());
    return new Routine(
        formula, blocks, exit, memories, faults, places, captures, groupSize, simplifier.relaxed);
  }

  public boolean isRelaxed() {
    return simplifier.relaxed;
  }

  public Step step(int position) {
    return steps.get(position);
  }

  public Kind kind(int position) {
    return step(position).kind();
  }

  public boolean isConstant(int position) {
    return step(position).operator() == Operator.CONSTANT;
  }

  public int constant(Kind kind, long word) {
    return shared(entry, new Step(Operator.CONSTANT, kind, List.of(), word, ""));
  }

  public int constant(int value) {
    return constant(Kind.INT, value);
  }

  public int constant(boolean value) {
    return constant(Kind.BOOL, value ? 1 : 0);
  }

  public int argument(Kind kind, int number) {
    return shared(entry, new Step(Action.ARGUMENT, kind, List.of(), number, ""));
  }

  /** An operator, whose result has the kind of its last operand unless it is a comparison. */
  public int apply(Operator operator, int... operands) {
    Kind kind =
        switch (operator) {
          case LESS, AT_MOST, EQUAL -> Kind.BOOL;
          case SHIFT_LEFT, SHIFT_RIGHT -> kind(operands[0]);
          default -> kind(operands[operands.length - 1]);
        };
    return simplifier.simplified(operator, kind, operands);
  }

  /** Whether an integer has this value. */
  public int is(int value, long word) {
    return apply(Operator.EQUAL, value, constant(kind(value), word));
  }

  public int convert(int value, Kind kind) {
    return kind(value) == kind ? value : simplifier.simplified(Operator.CONVERT, kind, value);
  }

  /** A step with no effect, which depends on its operands alone. */
  public int pure(Instruction instruction, Kind kind, String text, int... operands) {
    return shared(block, new Step(instruction, kind, boxed(operands), 0, text));
  }

  /** A load from a memory that nothing writes. */
  public int lookUp(Kind kind, int memory, int address) {
    return shared(block, new Step(Action.LOAD, kind, List.of(address), memory, ""));
  }

  /** A step that is never reused. */
  public int act(Action action, Kind kind, long word, String text, int... operands) {
    return add(block, new Step(action, kind, boxed(operands), word, text));
  }

  /** Fails unless the condition holds. A check that has been made before is left out. */
  public void check(int condition, Fault.Maker maker, List<Integer> details) {
    Integer earlier = known.get("check " + condition);
    if (earlier != null && homes.get(earlier).dominates(block)) {
      return;
    }
    List<Integer> operands = new ArrayList<>(details);
    operands.addFirst(condition);
    var step = new Step(Action.CHECK, Kind.BOOL, operands, faults.size(), "");
    known.put("check " + condition, add(block, step));
    List<Kind> kinds = new ArrayList<>();
    for (int detail : details) {
      kinds.add(kind(detail));
    }
    faults.add(new Fault(place, kinds, maker));
  }

  /** The position of a memory. Only those that are captured are shared between equals. */
  public int memory(Memory memory) {
    for (int i = 0; i < memories.size() && memory.isCaptured(); i++) {
      if (memories.get(i).role() == memory.role() && memories.get(i).number() == memory.number()) {
        return i;
      }
    }
    memories.add(memory);
    return memories.size() - 1;
  }

  public Memory memory(int position) {
    return memories.get(position);
  }

  /** The condition, or a constant if a branch on the way here has settled it. */
  public int decided(int condition) {
    boolean negated = step(condition).operator() == Operator.NOT;
    int plain = negated ? step(condition).operands().getFirst() : condition;
    Block branch = branches.get(plain);
    if (branch != null && branch.next != null && branch.otherwise != null) {
      boolean holds = branch.next.dominates(block);
      if (holds || branch.otherwise.dominates(block)) {
        return constant(holds != negated);
      }
    }
    return condition;
  }

  /** Ends the block with a branch. Writing goes on where the condition fails. */
  public Block branch(int condition) {
    boolean negated = step(condition).operator() == Operator.NOT;
    Block from = block;
    Block taken = open(from, true);
    block = open(from, true);
    from.condition = negated ? step(condition).operands().getFirst() : condition;
    from.next = negated ? block : taken;
    from.otherwise = negated ? taken : block;
    branches.put(from.condition, from);
    return taken;
  }

  /** Goes on in a new block, which these lead to. */
  public Block follow(List<Block> sources) {
    Block dominator = sources.getFirst();
    for (Block source : sources) {
      while (!dominator.dominates(source)) {
        dominator = Objects.requireNonNull(dominator.dominator);
      }
    }
    block = open(dominator, false);
    for (Block source : sources) {
      source.next = block;
    }
    return block;
  }

  /** Goes on after a phase, where only what came before the phase is known. */
  public void leavePhase(Block before, @Nullable Block last) {
    block = open(before, false);
    if (last != null) {
      last.next = block;
    }
    act(Action.END_PHASE, Kind.BOOL, 0, "");
  }

  public boolean isLast(Block candidate) {
    return candidate.equals(blocks.getLast());
  }

  /** How many steps a block and all after it hold. */
  public int stepsFrom(Block first) {
    int count = 0;
    for (Block later : blocks.subList(first.order, blocks.size())) {
      count += later.steps.size();
    }
    return count;
  }

  /** Forgets a block and all after it, so that they can be written again. */
  public void dropFrom(Block first) {
    blocks.subList(first.order, blocks.size()).clear();
  }

  private Block open(@Nullable Block dominator, boolean isSide) {
    blocks.add(new Block(blocks.size(), dominator, isSide));
    return blocks.getLast();
  }

  private int shared(Block home, Step step) {
    String key = step.toString();
    Integer earlier = known.get(key);
    if (earlier != null && homes.get(earlier).dominates(home)) {
      return earlier;
    }
    known.put(key, steps.size());
    return add(home, step);
  }

  private int add(Block home, Step step) {
    home.steps.add(steps.size());
    steps.add(step);
    homes.add(home);
    places.add(place);
    return steps.size() - 1;
  }

  private static List<Integer> boxed(int[] operands) {
    List<Integer> list = new ArrayList<>(operands.length);
    for (int operand : operands) {
      list.add(operand);
    }
    return list;
  }
}
