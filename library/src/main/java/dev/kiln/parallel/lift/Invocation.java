package dev.kiln.parallel.lift;

import dev.kiln.parallel.code.Block;
import dev.kiln.parallel.code.Place;
import dev.kiln.parallel.code.RoutineWriter;
import dev.kiln.parallel.lift.Merger.Arrival;
import dev.kiln.parallel.lift.MethodCode.Run;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of a method, written out in its caller. It follows the jumps, and merges the frames. */
final class Invocation {
  /** How often a loop is written again because a variable in it can hold yet another thing. */
  private static final int ATTEMPTS = 8;

  private static final int DEEPEST_LOOPS = 32;

  /** The most turns and steps of a loop that is written out, and instructions of all such loops. */
  private static final int UNROLLED_TURNS = 9;

  private static final int UNROLLED_STEPS = 1200;
  private static final int UNROLLED_IN_ALL = 16_000;

  private final Lifter lifter;
  private final RoutineWriter code;
  private final Merger merger;
  private final JavaMethod method;
  private final MethodCode bytecode;
  private final Interpreter interpreter;
  private final @Nullable Place caller;
  private final boolean callerIsGuarded;

  /** The targets of all jumps so far, so that those of a loop can be taken back. */
  private final List<@Nullable Run> jumps = new ArrayList<>();

  /** The frames on their way to each run. Those for null return, with the result on top. */
  private final Map<@Nullable Run, List<Frame>> waiting = new HashMap<>();

  Invocation(Lifter lifter, JavaMethod method) {
    this.lifter = lifter;
    this.method = method;
    code = lifter.code;
    merger = lifter.merger;
    bytecode = method.code();
    interpreter = new Interpreter(lifter, method.owner());
    caller = code.place;
    callerIsGuarded = lifter.isGuarded;
  }

  /** Writes the call, and gives its result. That of a void method means nothing. */
  Value run(List<Value> arguments) {
    var frame = new Frame(code.block, method.variables());
    int slot = 0;
    for (Value argument : arguments) {
      frame.set(slot, argument);
      slot += interpreter.slotsOf(argument);
    }
    try {
      locate(0);
      if (bytecode.isTangled) {
        throw lifter.refuse("jumps into the middle of a loop", "Write a plain loop");
      }
      jump(bytecode.runs.getFirst(), frame);
      walk(0, bytecode.runs.size());
      List<Arrival> results = new ArrayList<>();
      for (Frame last : take(null)) {
        results.add(new Arrival(last.block, last.pop()));
      }
      return merger.meetWith(results);
    } catch (Instance.Changes changes) {
      throw lifter.objects.adjustTo(changes);
    } finally {
      code.place = caller;
      lifter.isGuarded = callerIsGuarded;
    }
  }

  private void walk(int from, int to) {
    for (int order = from; order < to; ) {
      Run run = bytecode.runs.get(order);
      Frame frame = arriveAt(run);
      if (frame != null && run.loop.isEmpty()) {
        execute(run, frame);
      } else if (frame != null) {
        loop(run, frame);
      }
      order += Math.max(1, run.loop.cardinality());
    }
  }

  private List<Frame> take(@Nullable Run target) {
    return Objects.requireNonNullElse(waiting.remove(target), List.of());
  }

  /** Goes on where the frames that wait for a run meet. It is null if there are none. */
  private @Nullable Frame arriveAt(Run run) {
    List<Frame> frames = take(run);
    if (frames.isEmpty()) {
      return null;
    }
    locate(run.start);
    List<Block> blocks = new ArrayList<>();
    for (Frame frame : frames) {
      blocks.add(frame.block);
    }
    merger.meet(blocks);
    Frame merged = frames.getFirst().copyAt(code.block);
    for (int position : frames.size() == 1 ? List.<Integer>of() : merged.positions(run.live)) {
      merged.set(position, merger.merge(arrivals(frames, position)));
    }
    return merged;
  }

  private static List<Arrival> arrivals(List<Frame> frames, int position) {
    List<Arrival> arrivals = new ArrayList<>();
    for (Frame frame : frames) {
      arrivals.add(new Arrival(frame.block, frame.get(position)));
    }
    return arrivals;
  }

  private void loop(Run head, Frame entry) {
    if (++lifter.loopDepth > DEEPEST_LOOPS) {
      throw lifter.refuse(
          "nests loops more than " + DEEPEST_LOOPS + " deep", "Join some of them into one");
    }
    Block outer = lifter.loop;
    List<Frame> samples = new ArrayList<>(List.of(entry));
    int earlierJumps = jumps.size();
    boolean isUnrolled = !head.staysRolled && !lifter.isInGroup && unroll(head, entry);
    while (!isUnrolled && !tryLoop(head, samples)) {
      if (samples.size() > ATTEMPTS) {
        throw lifter.refuse(
            "has a loop that follows or builds a chain of objects",
            "Keep them in an array, and loop over that");
      }
      takeBack(earlierJumps, entry);
    }
    lifter.loop = outer;
    lifter.loopDepth--;
  }

  /** Forgets all that was written after a frame. */
  private void takeBack(int earlierJumps, Frame entry) {
    while (jumps.size() > earlierJumps) {
      List<Frame> frames = waiting.get(jumps.removeLast());
      if (frames != null && !frames.isEmpty()) {
        frames.removeLast();
      }
    }
    code.dropFrom(Objects.requireNonNull(entry.block.next));
  }

  /**
   * Writes out each turn of a loop that has only a few, so that neighbouring indices can share
   * their loads. It gives false, and writes nothing, for any other loop.
   */
  private boolean unroll(Run head, Frame entry) {
    int earlierJumps = jumps.size();
    int instructions = lifter.instructions;
    long bytes = lifter.arrays.privateBytes;
    Block first = code.follow(List.of(entry.block));
    Frame frame = entry.copyAt(first);
    for (int turn = 0; turn <= UNROLLED_TURNS && lifter.unrolled < UNROLLED_IN_ALL; turn++) {
      int before = lifter.instructions;
      Block start = code.block;
      execute(head, frame);
      if (!code.block.equals(start)) {
        break; // The test is no constant.
      }
      walk(head.order + 1, head.order + head.loop.cardinality());
      lifter.unrolled += lifter.instructions - before;
      frame = arriveAt(head);
      if (bytes != lifter.arrays.privateBytes) {
        break;
      }
      if (frame == null) {
        return true;
      }
      if (code.stepsFrom(first) > UNROLLED_STEPS) {
        break;
      }
    }
    head.staysRolled = true;
    takeBack(earlierJumps, entry);
    lifter.instructions = instructions;
    lifter.arrays.privateBytes = bytes;
    return false;
  }

  /**
   * Writes a loop whose variables can hold what they do in the samples, of which the first is the
   * way in. If a turn leaves something else in them, it adds a sample and gives false.
   */
  private boolean tryLoop(Run head, List<Frame> samples) {
    Frame entry = samples.getFirst();
    Block first = code.follow(List.of(entry.block));
    lifter.loop = first;
    Frame start = entry.copyAt(first);
    List<Integer> carried = new ArrayList<>();
    for (int position : entry.positions(head.live)) {
      if (position < method.variables() && head.written.get(position)) {
        carried.add(position);
        start.set(position, merger.receiver(arrivals(samples, position), /* fresh= */ true));
      }
    }
    execute(head, start.copyAt(first));
    walk(head.order + 1, head.order + head.loop.cardinality());
    Frame end = arriveAt(head);
    for (int position : carried) {
      if (end != null && merger.holdsMemorySince(first, end.get(position))) {
        throw lifter.refuse(
            "keeps an array or a changing object from one turn of a loop to the next",
            "Make it before the loop, or use a record");
      }
      if (end != null && !merger.takes(start.get(position), end.get(position))) {
        samples.add(end);
        return false;
      }
    }
    for (int position : carried) {
      for (Arrival arrival :
          arrivals(end == null ? List.of(entry) : List.of(entry, end), position)) {
        merger.assign(start.get(position), arrival);
      }
    }
    if (end != null) {
      end.block.next = first;
    }
    return true;
  }

  private void execute(Run run, Frame frame) {
    try {
      for (int position = run.start; position < run.end; position++) {
        locate(position);
        lifter.count();
        Instruction instruction = bytecode.instructions.get(position);
        switch (instruction.opcode().kind()) {
          case BRANCH -> branch(run, instruction.opcode(), frame);
          case TABLE_SWITCH, LOOKUP_SWITCH -> select(run, MethodCode.cases(instruction), frame);
          case RETURN -> {
            if (((ReturnInstruction) instruction).typeKind() == TypeKind.VOID) {
              frame.push(Thing.Null.NULL);
            }
            jump(null, frame);
          }
          default -> {
            interpreter.execute(instruction, frame);
            if (position == run.end - 1) {
              jump(run.successors.getFirst(), frame);
            }
          }
        }
      }
    } catch (Unreachable thrown) {
      // Nothing follows on this way.
    }
  }

  private void branch(Run run, Opcode opcode, Frame frame) {
    if (run.successors.size() == 1
        || jumpIf(interpreter.condition(opcode, frame), run.successors.getFirst(), frame)) {
      jump(run.successors.getLast(), frame);
    }
  }

  private void select(Run run, List<SwitchCase> cases, Frame frame) {
    int value = frame.pop().step();
    for (int i = 0; i < cases.size(); i++) {
      lifter.count();
      if (!jumpIf(code.is(value, cases.get(i).caseValue()), run.successors.get(i), frame)) {
        return;
      }
    }
    jump(run.successors.getLast(), frame);
  }

  /** Gives whether the condition can fail, in which case writing goes on there. */
  private boolean jumpIf(int asked, Run target, Frame frame) {
    int condition = code.decided(asked);
    if (!code.isConstant(condition)) {
      await(target, frame.copyAt(code.branch(condition)));
    } else if (code.step(condition).word() != 0) {
      jump(target, frame);
      return false;
    }
    return true;
  }

  private void jump(@Nullable Run target, Frame frame) {
    await(target, frame.copyAt(code.block));
  }

  private void await(@Nullable Run target, Frame frame) {
    waiting.putIfAbsent(target, new ArrayList<>());
    Objects.requireNonNull(waiting.get(target)).add(frame);
    jumps.add(target);
  }

  private void locate(int position) {
    code.place = new Place(method.owner(), method.line(bytecode.lines.get(position)), caller);
    lifter.isGuarded = callerIsGuarded || bytecode.guarded.get(position);
  }
}
