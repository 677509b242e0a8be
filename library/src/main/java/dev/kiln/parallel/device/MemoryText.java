package dev.kiln.parallel.device;

import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.emit.Emitter;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Memory;
import dev.kiln.parallel.code.Memory.Role;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Writes loads, stores and atomics as OpenCL C. Memory number 3 is called {@code m3}. */
final class MemoryText {
  private final Variant variant;

  MemoryText(Variant variant) {
    this.variant = variant;
  }

  /** What has to stand before the kernel. */
  static String declarations(Variant variant) {
    Set<Kind> aliasing = EnumSet.noneOf(Kind.class);
    boolean longAtomics = false;
    for (int position = -1; (position = variant.needed.nextSetBit(position + 1)) >= 0; ) {
      Step step = variant.routine.step(position);
      longAtomics |= step.operator() == Action.ATOMIC && step.kind() == Kind.LONG;
      if ((step.operator() == Action.LOAD
              || step.operator() == Action.STORE
              || step.operator() == Action.ATOMIC)
          && variant.routine.memories().get(step.slot()).holdsUsersData()) {
        aliasing.add(step.kind());
      }
    }
    var text = new StringBuilder();
    if (longAtomics) {
      text.append("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
    }
    for (Kind kind : aliasing) {
      for (String type : List.of(kind + "", kind + "4")) {
        text.append("typedef " + type + " __attribute__((may_alias)) any_" + type + ";\n");
      }
    }
    return text.toString();
  }

  /** The address space, as a qualifier with a space after it. */
  String spaceOf(Memory memory) {
    if (memory.isCaptured()) {
      return "global ";
    }
    return memory.role() == Role.SHARED && variant.grid.style == Grid.Style.GROUPS ? "local " : "";
  }

  /** The statement for a step. A result goes into {@code target}. */
  String statement(Step step, String target) {
    String address = Emitter.variable(step.operands().getFirst());
    String last = Emitter.variable(step.operands().getLast());
    if (step.operator() == Action.ATOMIC) {
      return atomic(step, target, address, last);
    }
    return access(step, address, step.operator() == Action.LOAD ? target : last);
  }

  /** A load into a variable, or a store from it. */
  String access(Step step, String address, String variable) {
    boolean loads = step.operator() == Action.LOAD;
    int bytes = step.kind().bytes();
    if (step.text().equals(Action.UNALIGNED) && bytes > 1) {
      String at = "0, m" + step.slot() + " + " + address + ")";
      return loads
          ? variable + " = as_" + step.kind() + "(vload" + bytes + "(" + at + ");"
          : "vstore" + bytes + "(as_uchar" + bytes + "(" + variable + "), " + at + ";";
    }
    String element = element(step, address);
    return loads ? variable + " = " + element + ";" : element + " = " + variable + ";";
  }

  /** Four loads into variables, or stores from them, as one if the first address allows. */
  String quartet(Step first, List<String> variables) {
    boolean loads = first.operator() == Action.LOAD;
    String at = "(m" + first.slot() + " + " + Emitter.variable(first.operands().getFirst()) + ")";
    String vector = "*(global any_%s4*)%s".formatted(first.kind(), at);
    var whole = new StringBuilder(first.kind() + "4 four" + (loads ? " = " + vector : "") + ";");
    var apart = new StringBuilder();
    for (int i = 0; i < variables.size(); i++) {
      String variable = variables.get(i);
      whole.append((loads ? " %s = four.s%s;" : " four.s%2$s = %1$s;").formatted(variable, i));
      String address = Emitter.variable(first.operands().getFirst());
      long offset = i * LaneMemory.unitOf(variant.routine, first);
      apart.append(' ').append(access(first, address + " + " + offset, variable));
    }
    whole.append(loads ? "" : " " + vector + " = four;");
    if (variant.has(Quirk.TAKES_PTX)) {
      // Without this, the compiler takes the vector apart and merges the two branches.
      whole.append(" __asm__ volatile(\"// aligned\");");
    }
    return "if ((size_t)%s %% sizeof(%s4) == 0) { %s } else {%s }"
        .formatted(at, first.kind(), whole, apart);
  }

  /** The element at an address, which can be assigned to. */
  String element(Step step, String address) {
    return memoryOf(step).role() == Role.BYTES
        ? "*(global any_" + step.kind() + "*)(m" + step.slot() + " + " + address + ")"
        : "m" + step.slot() + "[" + address + "]";
  }

  private String atomic(Step step, String target, String address, String last) {
    String space = spaceOf(memoryOf(step));
    String function = step.text();
    String expected = function.equals("cmpxchg") ? Emitter.variable(step.operands().get(1)) : "";
    String element = element(step, address);
    if (space.isEmpty()) {
      String changed =
          switch (function) {
            case "peek" -> target;
            case "add" -> "(" + step.kind() + ")((ulong)" + target + " + " + last + ")";
            case "cmpxchg" -> target + " == " + expected + " ? " + last + " : " + target;
            default -> function + "(" + target + ", " + last + ")";
          };
      return "%s = as_%s(%s); %s = as_%s(%s);"
          .formatted(target, step.kind(), element, element, memoryOf(step).kind(), changed);
    }
    String pointer = "(volatile " + space + step.kind() + "*)&" + element;
    String prefix = target + (step.kind() == Kind.LONG ? " = atom_" : " = atomic_");
    if (function.equals("peek")) {
      // The simulator would take a plain read for a race.
      return variant.isSimulated()
          ? prefix + "add(" + pointer + ", 0);"
          : target + " = *" + pointer + ";";
    }
    return prefix
        + function
        + "("
        + pointer
        + (expected.isEmpty() ? "" : ", " + expected)
        + ", "
        + last
        + ");";
  }

  private Memory memoryOf(Step step) {
    return variant.routine.memories().get(step.slot());
  }
}
