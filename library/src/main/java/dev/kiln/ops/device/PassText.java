package dev.kiln.ops.device;

import dev.kiln.internal.emit.Emitter;
import dev.kiln.internal.emit.Prelude;
import dev.kiln.internal.ir.Formula;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import dev.kiln.ops.tree.KeyOrder;
import dev.kiln.ops.tree.OpsOperator;
import dev.kiln.ops.tree.Pass;
import dev.kiln.ops.tree.Pass.Algorithm;
import java.util.StringJoiner;

/** Writes a pass's program: its constants and functions, then the kernels that use them. */
final class PassText {
  private final StringBuilder text = new StringBuilder();
  private final Pass pass;
  private final Tiling tiling;

  private PassText(Pass pass, Tiling tiling) {
    this.pass = pass;
    this.tiling = tiling;
  }

  static String of(Pass pass, Tiling tiling, FamilyValues tuning, Kind offset) {
    var writer = new PassText(pass, tiling);
    writer.layout(tuning);
    writer.line("#include \"common.cl\"");
    if (pass.sorts()) {
      writer.keys(offset);
    } else {
      writer.signature();
      writer.elements();
      writer.monoid();
    }
    String folder = tiling.serial ? "serial/" : "groups/";
    String file = Tiling.filters(pass) ? "scan" : tiling.name;
    boolean scatters = pass.algorithm() == Algorithm.SCATTER;
    writer.line("#include \"" + (scatters ? "scatter" : folder + file) + ".cl\"");
    return writer.text.toString();
  }

  private void layout(FamilyValues tuning) {
    // A snippet may use doubles in its own text.
    boolean doubles = pass.usesDouble() || (pass.hasSnippet() && tuning.device.hasDoubles());
    // Each function is given the position where its piece starts, which never reaches 2^62.
    line(Prelude.text(doubles, tiling.ptx, tuning.hideWidening, "origin >> 62"));
    int inputBytes = 0;
    for (Step input : pass.inputs()) {
      inputBytes += input.kind().bytes();
    }
    define("GROUP", tiling.group);
    define("ROWS", tiling.rows);
    define("PACK", tiling.pack);
    define("LANES", tiling.lanes);
    define("COPIES", tiling.copies);
    define("DIGIT", tiling.digit);
    define("ALONE", tiling.alone);
    define("CHAINED", tiling.chained);
    define(
        "WINDOW", Math.clamp(tuning.get(pass.sorts() ? "sort.window" : "window"), 1, tiling.group));
    define("PATIENCE", tuning.get("patience"));
    define("STREAM", tuning.get("stream"));
    define("FEW_RUNS", tuning.get("sort.few.runs"));
    define("AHEAD", tuning.get("ahead") / (tiling.tile() * Math.max(1, inputBytes)));
    define("BINS", pass.bins());
  }

  private void keys(Kind offset) {
    Kind key = pass.kind().unsigned();
    Kind load = pass.inputs().getLast().kind().unsigned();
    KeyOrder order = pass.keyOrder();
    define("KEY", key);
    define("LOAD", load);
    define("SLOT", key == Kind.ULONG || load == Kind.ULONG ? Kind.ULONG : Kind.UINT);
    define("OFFSET", offset);
    define("PAIRS", pass.inputs().size() > 1);
    define("MAGNITUDE", Emitter.constant(key, order.magnitude()));
    define("SIGN", Emitter.constant(key, order.sign()));
    define("TURN", Emitter.constant(key, order.turn()));
    define("REVERSE", Emitter.constant(key, order.reverse()));
  }

  /** The order here is the order of {@link PieceFeed#launch}'s arguments. */
  private void signature() {
    var parameters = new StringJoiner(", ");
    var arguments = new StringJoiner(", ");
    for (Step input : pass.inputs()) {
      parameters.add("global const " + input.kind() + "* input" + input.slot());
      arguments.add("input" + input.slot());
    }
    for (Step table : pass.tables()) {
      parameters.add("global const " + table.kind() + "* table" + table.slot());
      parameters.add("ulong length" + table.slot());
      arguments.add("table" + table.slot()).add("length" + table.slot());
    }
    for (Step scalar : pass.parameters()) {
      parameters.add(scalar.kind() + " scalar" + pass.position(scalar));
      arguments.add("scalar" + pass.position(scalar));
    }
    define("PARAMS", parameters.add("long origin"));
    define("ARGS", arguments.add("origin"));
  }

  private void elements() {
    Formula formula = pass.formula();
    boolean two = formula.results().size() > 1;
    define("VALUE", pass.kind());
    define("VALUE_BITS", pass.kind().unsigned());
    define("SECOND", two ? formula.kind(1) : Kind.BOOL);
    if (tiling.name.equals("map") || tiling.name.equals("scan")) {
      define("VALUE_PACK", packOf(pass.kind()));
    }
    var parameters = new StringBuilder();
    var single = new StringBuilder();
    var packed = new StringBuilder();
    var loads = new StringBuilder();
    var fetches = new StringBuilder();
    for (Step input : pass.inputs()) {
      String pack = packOf(input.kind());
      int slot = input.slot();
      parameters.append(", " + input.kind() + " element" + slot);
      fetches.append(
          "  fetch_ahead(input" + slot + " + i, count * " + input.kind().bytes() + ");\n");
      single.append(", input" + slot + "[i]");
      packed.append(", pack" + slot + ".at[j]");
      loads.append("  union { " + pack + " whole; " + input.kind() + " at[PACK]; } pack" + slot);
      loads.append(" = {*(global const " + pack + "*)(input" + slot + " + i)};\n");
    }
    line("INLINE void fetch_tile(PARAMS, size_t i, uint count) {\n" + fetches + "}");
    snippets(formula, "snippet");
    line("INLINE VALUE evaluate(PARAMS, size_t i, SECOND* second" + parameters + ") {");
    steps(formula, "snippet");
    line("  *second = " + (two ? Emitter.variable(formula.results().getLast()) : "0") + ";");
    line("  return " + Emitter.variable(formula.results().getFirst()) + ";\n}");
    line("INLINE VALUE value_at(PARAMS, size_t i, SECOND* second) {");
    line("  return evaluate(ARGS, i, second" + single + ");\n}");
    line("INLINE void pack_at(PARAMS, size_t i, VALUE* values, SECOND* seconds) {\n" + loads);
    line("  UNROLL for (int j = 0; j < PACK; j++)");
    line("    values[j] = evaluate(ARGS, i + j, seconds + j" + packed + ");\n}");
  }

  /** A type that one instruction loads, with the size of a pack. */
  private String packOf(Kind kind) {
    int bytes = tiling.pack * kind.bytes();
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "uint" + bytes / 4;
  }

  private void monoid() {
    boolean has = pass.hasMonoid();
    define("FILTERS", Tiling.filters(pass));
    define("EXCLUSIVE", pass.algorithm() == Algorithm.EXCLUSIVE_SCAN);
    define("COMMUTES", !has || pass.monoid().commutes());
    define("FLOATING", has && pass.kind().isFloating());
    define("SUMS", has && pass.monoid().builtIn() == Operator.ADD);
    define("COMPENSATES", has && pass.monoid().isFloatingSum());
    if (has) {
      Formula formula = pass.monoid().formula();
      Step identity = formula.steps().get(formula.results().getLast());
      boolean passed = identity.operator() == OpsOperator.NUMBER;
      define(
          "IDENTITY", passed ? scalar(identity) : Emitter.constant(pass.kind(), identity.word()));
      snippets(formula, "combining");
      line("INLINE VALUE combine(PARAMS, VALUE side0, VALUE side1) {");
      steps(formula, "combining");
      line("  return " + Emitter.variable(formula.results().getFirst()) + ";\n}");
    }
  }

  /** A function for each snippet, in which the user's text sees only its own operands. */
  private void snippets(Formula formula, String prefix) {
    for (int i = 0; i < formula.steps().size(); i++) {
      Step step = formula.steps().get(i);
      if (step.operator() == OpsOperator.SNIPPET) {
        var parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        for (int operand = 0; operand < step.operands().size(); operand++) {
          parameters.add(formula.operandKind(step, operand) + " " + (char) ('a' + operand));
        }
        line("INLINE " + step.kind() + " " + prefix + i + parameters + " {");
        line("  return (\n" + step.text() + "\n  );\n}");
      }
    }
  }

  private void steps(Formula formula, String snippetPrefix) {
    text.append(Emitter.statements(formula, i -> own(formula, i, snippetPrefix)));
  }

  /** The expression for a step that has an {@link OpsOperator}. */
  private String own(Formula formula, int position, String snippetPrefix) {
    Step step = formula.steps().get(position);
    return switch ((OpsOperator) step.operator()) {
      case INPUT -> "element" + step.slot();
      case SIDE -> "side" + step.slot();
      case PARAMETER, NUMBER -> scalar(step);
      case INDEX -> "origin + (long)i";
      case LOOKUP -> {
        String at = operand(step, 0);
        String element = "table" + step.slot() + "[" + at + "]";
        yield step.text().equals(OpsOperator.INSIDE)
            ? element
            : at + " < length" + step.slot() + " ? " + element + " : 0";
      }
      case SNIPPET -> snippetPrefix + position + Emitter.operands(step);
      case DIVIDE -> dividing(Operator.DIVIDE, formula, step, "0");
      case REMAINDER -> dividing(Operator.REMAINDER, formula, step, operand(step, 0));
    };
  }

  private static String dividing(Operator operator, Formula formula, Step step, String byZero) {
    return operand(step, 1)
        + " == 0 ? "
        + byZero
        + " : "
        + Emitter.expression(operator, formula, step);
  }

  private static String operand(Step step, int operand) {
    return Emitter.variable(step.operands().get(operand));
  }

  private String scalar(Step step) {
    return "scalar" + pass.position(step);
  }

  private void define(String name, Object value) {
    line("#define " + name + " " + (value instanceof Boolean flag ? (flag ? "1" : "0") : value));
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
