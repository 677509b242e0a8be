package dev.kiln.internal.emit;

import dev.kiln.internal.ir.Formula;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/**
 * Writes a formula as statements of OpenCL C, which need the {@link Prelude}. What C leaves
 * undefined is spelled out, so that each operator has the meaning that the IR gives it. A condition
 * is 0 or 1.
 */
public final class Emitter {
  private Emitter() {}

  /**
   * Declares a {@link #variable} for each step, in order.
   *
   * @param own gives the expression for the step at a position, if its instruction is the front
   *     end's own
   */
  public static String statements(Formula formula, IntFunction<String> own) {
    var text = new StringBuilder();
    for (int i = 0; i < formula.steps().size(); i++) {
      Step step = formula.steps().get(i);
      Kind kind = step.kind();
      String value =
          step.operator() instanceof Operator operator
              ? expression(operator, formula, step)
              : own.apply(i);
      text.append("  const " + kind + " " + variable(i) + " = " + typed(step, value) + ";\n");
    }
    return text.toString();
  }

  /** A step's expression, cast to its kind. */
  public static String typed(Step step, String expression) {
    boolean isNarrow = step.kind().bytes() < Integer.BYTES && !step.operands().isEmpty();
    return "(" + step.kind() + ")" + (isNarrow ? "in_32_bits(" : "(") + expression + ")";
  }

  /** The name of the variable that holds the step at a position. */
  public static String variable(int position) {
    return "v" + position;
  }

  /** A number, to the bit. */
  public static String constant(Kind kind, long word) {
    if (kind == Kind.FLOAT) {
      int bits = Float.floatToRawIntBits((float) Double.longBitsToDouble(word));
      return "as_float(0x" + Integer.toHexString(bits) + "u)";
    }
    String bits = "0x" + Long.toHexString(word) + "ul";
    return kind == Kind.DOUBLE ? "as_double(" + bits + ")" : "((" + kind + ")" + bits + ")";
  }

  /**
   * The same value, in a form that the compiler cannot see through. Compilers go wrong with floats
   * that come from a constant or an integer: Mesa folds {@code x * 0} to 0 even for NaN, and skips
   * the rounding of an integer that becomes a float and an integer again. PoCL gets the {@code
   * rint} of a large constant wrong.
   */
  private static String hidden(Kind kind, String value) {
    if (!kind.isFloating()) {
      return value;
    }
    return "as_%1$s(as_%2$s((%1$s)(%3$s)) ^ (%2$s)UNKNOWN_ZERO)"
        .formatted(kind, kind.unsigned(), value);
  }

  /** A step's operands, as the arguments of a call. */
  public static String operands(Step step) {
    var list = new StringJoiner(", ", "(", ")");
    for (int operand : step.operands()) {
      list.add(variable(operand));
    }
    return list.toString();
  }

  /** An operator applied to a step's operands, with a result of the step's kind. */
  public static String expression(Operator operator, Formula formula, Step step) {
    Kind kind = step.kind();
    if (operator == Operator.CONSTANT) {
      return hidden(kind, constant(kind, step.word()));
    }
    String a = variable(step.operands().getFirst());
    String b = variable(step.operands().get(Math.min(1, step.operands().size() - 1)));
    // Signed overflow is undefined, and narrow types are promoted to signed ones.
    String wrapping = kind.isFloating() ? "" : kind.bytes() == Long.BYTES ? "(ulong)" : "(uint)";
    String negated = "(" + kind + ")-" + wrapping + a;
    String count = "(" + b + " & " + (kind.bits() - 1) + ")";
    return switch (operator) {
      case ADD -> wrapping + a + " + " + wrapping + b;
      case SUBTRACT -> wrapping + a + " - " + wrapping + b;
      case MULTIPLY ->
          kind.isFloating()
              ? "times_" + kind + operands(step)
              : wrapping + a + " * " + wrapping + b;
      case MULTIPLY_HIGH ->
          kind == Kind.UINT ? "(ulong)" + a + " * " + b + " >> 32" : "mul_hi" + operands(step);
      case NEGATE -> negated;
      // NVIDIA's compiler would take it to be positive, which that of the least integer is not.
      case ABS ->
          kind.isFloating()
              ? "fabs(" + a + ")"
              : "(" + a + " < 0 ? " + negated + " : " + a + ") ^ (" + kind + ")UNKNOWN_ZERO";
      case DIVIDE -> ifMinusOne(kind, b, negated) + a + " / " + b;
      case REMAINDER ->
          kind.isFloating() ? "fmod" + operands(step) : ifMinusOne(kind, b, "0") + a + " % " + b;
      case MIN, MAX -> operator + (kind.isFloating() ? "_" + kind : "") + operands(step);
      case AND -> a + " & " + b;
      case OR -> a + " | " + b;
      case XOR -> a + " ^ " + b;
      case NOT -> (kind == Kind.BOOL ? "!" : "~") + a;
      case SHIFT_LEFT -> wrapping + a + " << " + count;
      case SHIFT_RIGHT -> a + " >> " + count;
      case BIT_COUNT -> "popcount(" + wrapping + "(" + kind.unsigned() + ")" + a + ")";
      case LESS -> a + " < " + b;
      case AT_MOST -> a + " <= " + b;
      case EQUAL -> a + " == " + b;
      case CHOOSE -> a + " ? " + b + " : " + variable(step.operands().getLast());
      case CONVERT -> converting(formula.operandKind(step, 0), kind, a);
      case REINTERPRET -> hidden(kind, "as_" + kind + operands(step));
      default -> operator + operands(step);
    };
  }

  /** The least integer over -1 would trap on a CPU. */
  private static String ifMinusOne(Kind kind, String divisor, String result) {
    return kind.isUnsigned() || kind.isFloating() ? "" : divisor + " == -1 ? " + result + " : ";
  }

  private static String converting(Kind from, Kind to, String a) {
    if (from == Kind.INT && to.unsigned() == Kind.ULONG && !to.isFloating()) {
      return "widened(" + a + ")";
    }
    if (from.isFloating() == to.isFloating()) {
      return a;
    }
    if (to.isFloating()) {
      return hidden(to, a);
    }
    if (from == Kind.FLOAT && to == Kind.INT) {
      return "int_of_float(" + a + ")";
    }
    double past = Math.scalb(1.0, to.isUnsigned() ? to.bits() : to.bits() - 1);
    return "%s >= %s ? %s : %s > %s ? (%s)%s : %s == %s ? %s : 0"
        .formatted(
            a,
            constant(from, from.word(past)),
            constant(to, to.greatest()),
            a,
            constant(from, from.word(to.least())),
            to,
            a,
            a,
            a,
            constant(to, to.least()));
  }
}
