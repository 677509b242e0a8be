package dev.kiln.internal.ir;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Code as a flat list of steps, each after its operands. Nothing recurses over it, so a deep
 * expression needs no deep stack.
 *
 * @param results the positions of the steps that were asked for
 */
public record Formula(List<Step> steps, List<Integer> results) implements Serializable {
  /**
   * One instruction, with the positions of its operands.
   *
   * @param word a constant's value; a front end's own instructions use it as they like
   * @param text a name or code for a front end's own instruction, or empty
   */
  public record Step(
      Instruction operator, Kind kind, List<Integer> operands, long word, String text)
      implements Serializable {
    /** The word, where it is a position, such as that of an input. */
    public int slot() {
      return (int) word;
    }

    public Step withText(String other) {
      return new Step(operator, kind, operands, word, other);
    }

    /** Equal for steps that need the same code. Where there is a text, the word is only data. */
    @Override
    public String toString() {
      return kind.name()
          + ' '
          + operator.name()
          + operands
          + (text.isEmpty() ? word : 0)
          + ' '
          + text.length()
          + ':'
          + text;
    }
  }

  /** Flattens expressions that have no side effects, so that a part they share is one step. */
  public static Formula of(Node... roots) {
    List<Step> steps = new ArrayList<>();
    Map<String, Integer> distinct = new HashMap<>();
    var placed = new IdentityHashMap<Node, Integer>();
    var pending = new ArrayDeque<>(List.of(roots));
    while (!pending.isEmpty()) {
      Node node = pending.peek();
      List<Integer> operands = new ArrayList<>();
      for (Node operand : node.operands) {
        Integer position = placed.get(operand);
        if (position == null) {
          pending.push(operand);
          break;
        }
        operands.add(position);
      }
      if (operands.size() == node.operands.size()) {
        var step = new Step(node.operator(), node.kind(), operands, node.word(), node.text);
        Integer earlier = distinct.putIfAbsent(step.toString(), steps.size());
        placed.put(pending.pop(), earlier == null ? steps.size() : earlier);
        if (earlier == null) {
          steps.add(step);
        }
      }
    }
    List<Integer> results = new ArrayList<>();
    for (Node root : roots) {
      results.add(placed.get(root));
    }
    return new Formula(List.copyOf(steps), List.copyOf(results));
  }

  /** The kind of one of the results. */
  public Kind kind(int result) {
    return steps.get(results.get(result)).kind;
  }

  /** The kind of a step's operand. */
  public Kind operandKind(Step step, int operand) {
    return steps.get(step.operands.get(operand)).kind;
  }

  @Override
  public String toString() {
    return steps.toString() + results;
  }
}
