package dev.kiln.parallel.device;

import static dev.kiln.internal.emit.Emitter.variable;

import dev.kiln.Capabilities.FloatFeature;
import dev.kiln.DeviceType;
import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.emit.Emitter;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Block;
import dev.kiln.parallel.code.Memory;
import dev.kiln.parallel.code.Place;
import dev.kiln.parallel.code.Quartets;
import dev.kiln.parallel.code.Routine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes what a routine does for the index in {@code i0}, {@code i1} and {@code i2}, as statements
 * with jumps. All of a group's work-items run its own code, and the first does its accesses for
 * them.
 */
final class StepText {
  private static final String BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

  private static final String TILE = "w";

  private final Variant variant;
  private final Routine routine;
  private final BitSet needed;
  private final String label;
  private final MemoryText memories;
  private final boolean together;
  private final Map<Integer, List<Integer>> quartets;
  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private boolean inPhase;
  private boolean phaseCanFail;
  private String position = "";

  /** The text for one index. */
  static StepText of(Variant variant) {
    return new StepText(variant, variant.routine, variant.needed, "s");
  }

  /** The text for a tile of indices. It jumps to {@code w_fails} if one is about to fail. */
  static StepText ofTile(Variant variant, Routine tile) {
    return new StepText(variant, tile, tile.neededWithChecks(), TILE);
  }

  private StepText(Variant variant, Routine routine, BitSet needed, String label) {
    this.variant = variant;
    this.routine = routine;
    this.needed = needed;
    this.label = label;
    memories = new MemoryText(variant);
    together = variant.grid.style == Grid.Style.GROUPS;
    boolean isGpu = variant.device.capabilities().type() == DeviceType.GPU;
    quartets = isGpu ? Quartets.in(routine, needed) : Map.of();
  }

  /** They declare their own variables. */
  String statements() {
    if (together) {
      String items = variant.has(Quirk.TAKES_PTX) ? "" + variant.grid.items() : "get_local_size(0)";
      declare("const int item = get_local_id(0), items = " + items + ";");
    }
    if (together && variant.canFail()) {
      declare("local int failed;");
      line("if (item == 0) failed = 0;");
      line(BARRIER);
    }
    var targets = new BitSet();
    for (Block block : routine.blocks()) {
      if (block.otherwise != null) {
        targets.set(block.otherwise.order);
      }
      if (block.next != null && (block.otherwise != null || block.next.order != block.order + 1)) {
        targets.set(block.next.order);
      }
    }
    for (Block block : routine.blocks()) {
      if (targets.get(block.order) && !endsPhase(block)) {
        text.append(label + block.order + ":;\n");
      }
      for (int step : block.steps) {
        if (needed.get(step)) {
          locate(routine.places().get(step));
          write(step, routine.step(step));
        }
      }
      leave(block);
    }
    return declarations + "" + text + label + "_end:;\n";
  }

  private boolean endsPhase(Block block) {
    return !block.steps.isEmpty()
        && routine.step(block.steps.getFirst()).operator() == Action.END_PHASE;
  }

  private void leave(Block block) {
    Block next = block.next;
    if (next == null || endsPhase(next)) {
      line(inPhase ? "continue;" : "goto " + label + "_end;");
    } else if (block.otherwise != null) {
      line(
          "if ("
              + variable(block.condition)
              + ") "
              + jump(next)
              + " else "
              + jump(block.otherwise));
    } else if (next.order != block.order + 1) {
      line(jump(next));
    }
  }

  private String jump(Block target) {
    return "goto " + label + target.order + ";";
  }

  private void write(int at, Step step) {
    String target = variable(at);
    if (Action.givesValue(step)) {
      declare(step.kind() + " " + target + " = 0;");
    }
    if (!(step.operator() instanceof Action action)) {
      boolean isExact = step.text().equals(Action.EXACT);
      line(target + " = " + (isExact ? plain(step) : expression(variant, routine, step)) + ";");
      return;
    }
    switch (action) {
      case INDEX, ARGUMENT, WITHIN, CALL ->
          line(target + " = " + expression(variant, routine, step) + ";");
      case PHI -> {
        declare(step.kind() + " p" + at + " = 0;");
        line(target + " = p" + at + ";");
      }
      case ASSIGN ->
          line(
              "p" + step.operands().getFirst() + " = " + variable(step.operands().getLast()) + ";");
      case LOAD, STORE, ATOMIC -> access(at, step);
      case CLEAR -> clear(step);
      case CHECK -> check(step);
      case PHASE -> startPhase(target, variable(step.operands().getFirst()));
      case END_PHASE -> endPhase();
    }
  }

  private static String plain(Step step) {
    String a = variable(step.operands().getFirst());
    String b = variable(step.operands().getLast());
    return switch ((Operator) step.operator()) {
      case ADD -> a + " + " + b;
      case SUBTRACT -> a + " - " + b;
      case MULTIPLY -> a + " * " + b;
      default -> a;
    };
  }

  /** The value of a step that depends on its operands alone. */
  static String expression(Variant variant, Routine routine, Step step) {
    if (variant.isSimulated()
        && step.operator() == Operator.CONVERT
        && step.kind() == Kind.FLOAT
        && routine.formula().operandKind(step, 0) == Kind.LONG) {
      // The simulator rounds twice, through a double. One bit stands for all that this would lose.
      return "(float)(abs(#) >> 53 && (# & 2047) ? (# & -2048L) | 2048 : #)"
          .replace("#", variable(step.operands().getFirst()));
    }
    if (step.operator() instanceof Operator operator) {
      return Emitter.typed(step, Emitter.expression(operator, routine.formula(), step));
    }
    return switch ((Action) step.operator()) {
      case INDEX -> "(" + step.kind() + ")i" + step.slot();
      case ARGUMENT -> "a" + step.slot();
      case WITHIN -> {
        String cast = "(" + routine.formula().operandKind(step, 0).unsigned() + ")";
        List<Integer> operands = step.operands();
        yield cast + variable(operands.getFirst()) + " < " + cast + variable(operands.getLast());
      }
      default -> function(variant, step) + Emitter.operands(step);
    };
  }

  /** Some drivers take {@code mad} as two operations even where one would do. */
  static String function(Variant variant, Step call) {
    boolean fuses =
        variant.device.capabilities().floatConfig().contains(FloatFeature.FUSED_MULTIPLY_ADD);
    return call.text().equals("mad") && fuses ? "fma" : call.text();
  }

  private void access(int at, Step step) {
    boolean changes = variant.written.get(step.slot()) || variant.terms.overlaps();
    if (!together || inPhase || !changes) {
      List<Integer> four = quartets.get(at);
      if (four == null) {
        line(memories.statement(step, variable(at)));
      } else if (at == (step.operator() == Action.LOAD ? four.getFirst() : four.getLast())) {
        line(memories.quartet(routine.step(four.getFirst()), variablesOf(four)));
      }
      return;
    }
    if (Action.givesValue(step)) {
      declare("local " + step.kind() + " told" + at + ";");
    }
    line(BARRIER);
    line("if (item == 0) " + memories.statement(step, "told" + at));
    line(BARRIER);
    if (Action.givesValue(step)) {
      line(variable(at) + " = told" + at + ";");
    }
  }

  /** What some loads give, or stores take. */
  private List<String> variablesOf(List<Integer> accesses) {
    List<String> variables = new ArrayList<>();
    for (int at : accesses) {
      Step step = routine.step(at);
      variables.add(variable(step.operator() == Action.LOAD ? at : step.operands().getLast()));
    }
    return variables;
  }

  private void clear(Step step) {
    Memory memory = routine.memories().get(step.slot());
    String name = "m" + step.slot();
    String space = memories.spaceOf(memory);
    declare(space + memory.kind() + " " + name + "[" + Math.max(1, memory.number()) + "];");
    String zero = " k < " + memory.number() + "; k += " + (space.isEmpty() ? "1" : "items") + ") ";
    line("for (int k = " + (space.isEmpty() ? "0;" : "item;") + zero + name + "[k] = 0;");
    if (!space.isEmpty()) {
      line(BARRIER);
    }
  }

  private void check(Step step) {
    if (label.equals(TILE)) {
      line("if (!" + variable(step.operands().getFirst()) + ") goto w_fails;");
      return;
    }
    String stop =
        together && inPhase ? "atomic_xchg(&failed, 1); continue;" : "goto " + label + "_end;";
    phaseCanFail = true;
    line(
        "if (SELDOM(!"
            + variable(step.operands().getFirst())
            + ")) { "
            + noting(routine, step)
            + " "
            + stop
            + " }");
  }

  /** The statement with which the first index that fails notes its check and its details. */
  private static String noting(Routine routine, Step check) {
    var note = new StringBuilder("if (atomic_cmpxchg((volatile global int*)fault, 0, ");
    note.append(check.slot() + 1).append(") == 0) {");
    for (int i = 1; i < check.operands().size(); i++) {
      Kind kind = routine.formula().operandKind(check, i);
      String bits = kind == Kind.FLOAT ? "as_int" : kind == Kind.DOUBLE ? "as_long" : "";
      note.append(" fault[" + i + "] = " + bits + "(" + variable(check.operands().get(i)) + ");");
    }
    return note.append(" }").toString();
  }

  private void startPhase(String item, String size) {
    String first = together ? "item" : "0";
    String stride = together ? "items" : "1";
    line("for (%1$s = %2$s; %1$s < %3$s; %1$s += %4$s) {".formatted(item, first, size, stride));
    inPhase = true;
    phaseCanFail = false;
  }

  private void endPhase() {
    line("}");
    inPhase = false;
    if (together) {
      line(BARRIER);
    }
    if (together && phaseCanFail) {
      line("if (failed) goto " + label + "_end;");
      line(BARRIER);
    }
  }

  /** Has the simulator report Java's lines. */
  private void locate(@Nullable Place place) {
    if (place != null && variant.isSimulated()) {
      StackTraceElement line = place.inUsersCode().line();
      String file = Objects.requireNonNullElse(line.getFileName(), line.getClassName());
      position =
          "#line %s \"%s\"\n"
              .formatted(
                  Math.max(1, line.getLineNumber()), file.replaceAll("[^\\p{L}\\p{N}._$ -]", "_"));
    }
  }

  private void declare(String declaration) {
    declarations.append("  ").append(declaration).append('\n');
  }

  private void line(String line) {
    text.append(position).append("  ").append(line).append('\n');
  }
}
