package dev.kiln.array.fuse;

import dev.kiln.Buffer;
import dev.kiln.Scalar;
import dev.kiln.array.fuse.Blueprint.Task;
import dev.kiln.array.fuse.Listing.Line;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes a kernel's class, and the loops of its {@code run}. Each gait's method shows them as Java.
 * An int that stands for a value here is the slot of a local variable.
 */
final class WalkWriter {
  private static final int FOUR = 4;

  /** In place of a stride's variable: the constant 1. */
  private static final int UNIT = -1;

  private final CodeBuilder code;
  private final Blueprint blueprint;
  private final Task task;
  private final KernelFields fields;
  private final TypeKind totalKind;

  private WalkWriter(CodeBuilder code, Blueprint blueprint, KernelFields fields) {
    this.code = code;
    this.blueprint = blueprint;
    this.fields = fields;
    task = blueprint.task();
    totalKind = task.hasTotal() ? Opcodes.carrier(task.next().getLast().type()) : TypeKind.INT;
  }

  static byte[] classOf(Blueprint blueprint) {
    var fields = new KernelFields(blueprint);
    return ClassFile.of()
        .build(
            KernelFields.SELF,
            kernel -> {
              kernel.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL);
              kernel.withSuperclass(KernelFields.BASE);
              kernel.withMethodBody(
                  "run",
                  MethodTypeDesc.ofDescriptor("(III)V"),
                  ClassFile.ACC_PUBLIC,
                  code -> new WalkWriter(code, blueprint, fields).run());
              fields.writeMembers(kernel);
            });
  }

  private void run() {
    int first = code.parameterSlot(0);
    int second = code.parameterSlot(1);
    int third = code.parameterSlot(2);
    switch (blueprint.gait()) {
      case POINTS -> visit(List.of(new Point(first, second, third, -1)));
      case RUNS -> runs(first, second, third);
      case STRIPS -> strips(first, second, third);
      case LANES -> lanes(first, second, third);
    }
    code.return_();
  }

  /** The variables with an element's indices, and with the total. */
  private record Point(int x, int y, int z, int total) {}

  /** {@code total = start; for (y in part) total = next; store}. */
  private void runs(int x, int z, int part) {
    var ofPart = new Point(x, part, z, code.allocateLocal(totalKind));
    start(ofPart);
    along(
        bound("partStart", part),
        bound("partEnd", part),
        UNIT,
        ys -> visit(ys.stream().map(y -> new Point(x, y, z, ofPart.total)).toList()));
    finish(ofPart);
  }

  /** {@code for (; y < end; y += stride) turn}, first with four places to a turn if that pays. */
  private void along(int y, int end, int stride, Consumer<List<Integer>> turn) {
    for (int count : blueprint.byFour() ? List.of(FOUR, 1) : List.of(1)) {
      plus(end, 1 - count, stride);
      loop(
          y,
          keep(TypeKind.INT),
          () -> plus(y, count, stride).istore(y),
          () -> {
            List<Integer> ys = new ArrayList<>();
            for (int i = 0; i < count; i++) {
              plus(y, i, stride);
              ys.add(keep(TypeKind.INT));
            }
            turn.accept(ys);
          });
    }
  }

  /** Pushes {@code y + count * stride}. */
  private CodeBuilder plus(int y, int count, int stride) {
    code.iload(y).loadConstant(count);
    return (stride == UNIT ? code : code.iload(stride).imul()).iadd();
  }

  /** As runs, with {@code for (x in strip)} around each of its three steps, and many totals. */
  private void strips(int strip, int z, int part) {
    int left = bound("stripStart", strip);
    int width = bound("stripWidth", strip);
    int totals = code.allocateLocal(TypeKind.REFERENCE);
    int total = code.allocateLocal(totalKind);
    int x = code.allocateLocal(TypeKind.INT);
    var ofPart = new Point(x, part, z, total);
    var columns = new Columns(left, width, totals, ofPart);
    if (task.hasTotal()) {
      // On a device, the length cannot differ between indices.
      boolean isOnDevice = blueprint.addresses().getLast().holder().equals(Buffer.class);
      (isOnDevice ? code.loadConstant(Walk.WIDEST_STRIP) : code.iload(width))
          .newarray(totalKind)
          .astore(totals);
      across(columns, () -> start(ofPart));
    }
    along(
        bound("partStart", part),
        bound("partEnd", part),
        UNIT,
        ys ->
            across(columns, () -> visit(ys.stream().map(y -> new Point(x, y, z, total)).toList())));
    if (task.folds()) {
      across(columns, () -> finish(ofPart));
    }
  }

  private record Columns(int left, int width, int totals, Point point) {}

  private void across(Columns columns, Runnable step) {
    code.iconst_0();
    int column = keep(TypeKind.INT);
    int total = columns.point.total;
    loop(
        column,
        columns.width,
        () -> code.iinc(column, 1),
        () -> {
          code.iload(columns.left).iload(column).iadd().istore(columns.point.x);
          if (task.hasTotal()) {
            code.aload(columns.totals).iload(column).arrayLoad(totalKind);
            code.storeLocal(totalKind, total);
          }
          step.run();
          if (task.hasTotal()) {
            code.aload(columns.totals).iload(column).loadLocal(totalKind, total);
            code.arrayStore(totalKind);
          }
        });
  }

  /** As runs, but a lane takes one element of each round. Only the last round may lack some. */
  private void lanes(int lane, int z, int part) {
    code.iconst_0();
    int x = keep(TypeKind.INT);
    var ofLane = new Point(x, bound("slotOf", lane, part), z, code.allocateLocal(totalKind));
    start(ofLane);
    along(
        bound("partStart", part),
        bound("fullRoundsEnd", part),
        bound("breadth"),
        rounds -> {
          List<Point> points = new ArrayList<>();
          for (int round : rounds) {
            code.iload(round).iload(lane).iadd();
            points.add(new Point(x, keep(TypeKind.INT), z, ofLane.total));
          }
          visit(points);
        });
    int last = bound("lastOf", lane, part);
    int end = bound("partEnd", part);
    Label done = code.newLabel();
    code.iload(last).iload(end).if_icmpge(done);
    visit(List.of(new Point(x, last, z, ofLane.total)));
    code.labelBinding(done);
    finish(ofLane);
  }

  private void loop(int variable, int end, Runnable advance, Runnable body) {
    Label top = code.newBoundLabel();
    Label done = code.newLabel();
    code.iload(variable).iload(end).if_icmpge(done);
    body.run();
    advance.run();
    code.goto_(top).labelBinding(done);
  }

  /** A new variable with the result of one of {@link FusedKernel}'s methods. */
  private int bound(String method, int... arguments) {
    code.aload(0);
    for (int argument : arguments) {
      code.iload(argument);
    }
    var type = MethodTypeDesc.ofDescriptor("(" + "I".repeat(arguments.length) + ")I");
    code.invokevirtual(KernelFields.BASE, method, type);
    return keep(TypeKind.INT);
  }

  private int keep(TypeKind kind) {
    int variable = code.allocateLocal(kind);
    code.storeLocal(kind, variable);
    return variable;
  }

  private void start(Point point) {
    if (task.hasTotal()) {
      code.loadLocal(totalKind, compute(task.start(), point, -1))
          .storeLocal(totalKind, point.total);
    }
  }

  /** The points go through their lines side by side, so that their loads stand together. */
  private void visit(List<Point> points) {
    int[][] lines = new int[points.size()][task.value().size()];
    for (int line = 0; line < task.value().size(); line++) {
      for (int i = 0; i < points.size(); i++) {
        lines[i][line] = compute(task.value(), line, lines[i], points.get(i), -1);
      }
    }
    var values = new ArrayDeque<Integer>();
    for (int[] ofPoint : lines) {
      values.add(ofPoint[ofPoint.length - 1]);
    }
    while (values.size() > 1 && task.folds()) {
      values.add(compute(task.next(), new Point(-1, -1, -1, values.remove()), values.remove()));
    }
    for (Point point : points.subList(0, values.size())) {
      int value = values.remove();
      if (task.hasTotal()) {
        code.loadLocal(totalKind, compute(task.next(), point, value))
            .storeLocal(totalKind, point.total);
      }
      if (!task.folds()) {
        store(point, value);
      }
    }
  }

  private void finish(Point point) {
    if (task.folds()) {
      store(point, -1);
    }
  }

  private void store(Point point, int next) {
    int value = compute(task.result(), point, next);
    push(point).loadLocal(Opcodes.carrier(task.result().getLast().type()), value);
    fields.call(code, blueprint.addresses().size() - 1);
  }

  private CodeBuilder push(Point point) {
    return code.aload(0).iload(point.x).iload(point.y).iload(point.z);
  }

  /** Gives each line a variable, and returns the last. */
  private int compute(List<Line> lines, Point point, int next) {
    int[] values = new int[lines.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = compute(lines, i, values, point, next);
    }
    return values[values.length - 1];
  }

  private int compute(List<Line> lines, int at, int[] values, Point point, int next) {
    Line line = lines.get(at);
    List<Integer> operands = line.operands();
    switch (line.step()) {
      case TOTAL -> code.loadLocal(Opcodes.carrier(line.type()), point.total);
      case NEXT -> code.loadLocal(Opcodes.carrier(line.type()), next);
      case CONSTANT -> fields.pushConstant(code, operands.getFirst(), line.type());
      case LOAD, POSITION -> fields.call(push(point), operands.getFirst());
      case LOOK_UP -> {
        int table = lines.get(operands.getFirst()).operands().getFirst();
        fields.lookUp(code, table, values[operands.getLast()]);
      }
      default -> {
        Scalar[] types = new Scalar[operands.size()];
        for (int j = 0; j < types.length; j++) {
          types[j] = lines.get(operands.get(j)).type();
          code.loadLocal(Opcodes.carrier(types[j]), values[operands.get(j)]);
        }
        Opcodes.step(code, line.step(), line.type(), types);
      }
    }
    return keep(Opcodes.carrier(line.type()));
  }
}
