package dev.kiln.parallel.lift;

import dev.kiln.internal.ir.Kind;
import dev.kiln.internal.ir.Operator;
import dev.kiln.parallel.Group;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Block;
import dev.kiln.parallel.code.Place;
import dev.kiln.parallel.code.RoutineWriter;
import dev.kiln.parallel.lift.Thing.Captured;
import dev.kiln.parallel.lift.Value.Num;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The methods that a device does in its own way. All others are translated from their bytecode. */
final class Intrinsics {
  private final Lifter lifter;
  private final RoutineWriter code;

  Intrinsics(Lifter lifter) {
    this.lifter = lifter;
    code = lifter.code;
  }

  /** The result, or null if the method is not one of them. */
  @Nullable Value call(Class<?> owner, String name, MethodTypeDesc type, List<Value> arguments) {
    // A shaded jar may rename Kiln's package, which would break a switch on its full names.
    return switch (owner.getName().replace(Group.class.getPackageName(), "Kiln")) {
      case "java.lang.Math" -> math(name, type, arguments);
      case "java.lang.StrictMath" -> name.equals("sqrt") ? math(name, type, arguments) : null;
      case "java.lang.Object", "java.lang.Record" -> ofObject(name, arguments.getFirst());
      case "java.lang.Enum" -> ofEnum(name, type, arguments);
      case "java.util.Objects" ->
          name.equals("checkIndex") ? checkIndex(arguments) : substitute(name, type, arguments);
      case "Kiln.code.FloatMath" -> math(name, type, arguments);
      case "Kiln.code.Pinned" -> pinned(arguments.getFirst());
      case "java.lang.System" -> name.equals("arraycopy") ? arraycopy(arguments) : null;
      case "Kiln.Elements" -> name.equals("memory") ? arguments.getFirst() : null;
      case "Kiln.Atomics" -> atomic(name, type, arguments);
      case "Kiln.Group" ->
          name.equals("forEach") ? phase(arguments.getFirst(), arguments.getLast()) : null;
      default ->
          Primitives.unboxed(owner).isPrimitive()
                  && arguments.size() == 1
                  && arguments.getFirst() instanceof Num number
              ? ofBox(owner, name, number)
              : null;
    };
  }

  private Value pinned(Value number) {
    var _ = lifter.captured.required(number.step());
    return number;
  }

  private static @Nullable Value ofObject(String name, Value object) {
    if (name.equals("getClass")
        && object instanceof Thing thing
        && !(thing instanceof Thing.Closure)
        && !(thing instanceof Deferred)) {
      return Deferred.constant(thing.type());
    }
    return name.equals(ConstantDescs.INIT_NAME) ? Thing.Null.NULL : null;
  }

  private @Nullable Value ofEnum(String name, MethodTypeDesc type, List<Value> arguments) {
    return name.equals("ordinal")
        ? lifter.eachObject(arguments.getFirst(), one -> new Num(lifter.objects.ordinal(one)))
        : name.equals("compareTo") && type.parameterType(0).equals(ConstantDescs.CD_Enum)
            ? substitute(name, type.insertParameterTypes(0, ConstantDescs.CD_Enum), arguments)
            : null;
  }

  /** As a check and not a branch, so that a proof leaves nothing of it. */
  private Value checkIndex(List<Value> arguments) {
    int index = arguments.getFirst().step();
    int length = arguments.getLast().step();
    int limit = code.apply(Operator.MAX, length, code.constant(code.kind(length), 0));
    lifter.faults.check(
        lifter.faults.within(index, limit),
        List.of(index, length),
        (words, _) ->
            new IndexOutOfBoundsException(
                "Index " + words[0] + " out of bounds for length " + words[1]));
    return arguments.getFirst();
  }

  private @Nullable Value math(String name, MethodTypeDesc type, List<Value> arguments) {
    Place caller = code.place;
    boolean isPlain = caller != null && caller.owner().equals(Substitutes.class);
    boolean mayDiffer = code.isRelaxed() && (name.equals("pow") || name.equals("log10"));
    Value substituted = isPlain || mayDiffer ? null : substitute(name, type, arguments);
    if (substituted != null) {
      return substituted;
    }
    int[] operands = new int[arguments.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = arguments.get(i).step();
    }
    return switch (name) {
      case "abs",
          "min",
          "max",
          "floor",
          "ceil",
          "rint",
          "fma",
          "sqrt",
          "cbrt",
          "exp",
          "expm1",
          "log",
          "log10",
          "log1p",
          "pow",
          "hypot",
          "sin",
          "cos",
          "tan",
          "asin",
          "acos",
          "atan",
          "atan2",
          "sinh",
          "cosh",
          "tanh" ->
          new Num(code.apply(Operator.valueOf(name.toUpperCase(Locale.ROOT)), operands));
      case "IEEEremainder" -> new Num(code.pure(Action.CALL, Kind.DOUBLE, "remainder", operands));
      default -> null;
    };
  }

  private @Nullable Value ofBox(Class<?> box, String name, Num number) {
    int value = number.step();
    return switch (name) {
      case "valueOf" -> lifter.objects.make(box, List.of(number));
      case "bitCount" -> new Num(code.convert(code.apply(Operator.BIT_COUNT, value), Kind.INT));
      case "numberOfLeadingZeros" ->
          new Num(code.convert(code.pure(Action.CALL, code.kind(value), "clz", value), Kind.INT));
      case "floatToRawIntBits" -> reinterpreted(Kind.INT, value);
      case "doubleToRawLongBits" -> reinterpreted(Kind.LONG, value);
      case "intBitsToFloat" -> reinterpreted(Kind.FLOAT, value);
      case "longBitsToDouble" -> reinterpreted(Kind.DOUBLE, value);
      default -> null;
    };
  }

  private Num reinterpreted(Kind kind, int value) {
    return new Num(code.pure(Operator.REINTERPRET, kind, "", value));
  }

  private @Nullable Value substitute(String name, MethodTypeDesc type, List<Value> arguments) {
    JavaMethod method = lifter.classes.declared(Substitutes.class, name, type.descriptorString());
    return method == null ? null : lifter.calls.run(method, type, arguments);
  }

  private @Nullable Value arraycopy(List<Value> arguments) {
    for (Thing from : arguments.getFirst().options()) {
      for (Thing to : arguments.get(2).options()) {
        if (!holdsNumbers(from)
            || !holdsNumbers(to)
            || (from.is(Object.class) && to.is(Object.class) && !from.is(to.type()))) {
          return null;
        }
      }
    }
    return substitute("arraycopy", MethodTypeDesc.ofDescriptor("([II[III)V"), arguments);
  }

  /** Null passes, and fails at run time. */
  private static boolean holdsNumbers(Thing array) {
    return array instanceof Thing.Null
        || (array.type().isArray() && array.type().componentType().isPrimitive());
  }

  /**
   * An array's {@code clone}. The body cannot change an array of objects, so that needs no copy.
   */
  Value copy(Thing array) {
    if (array instanceof Captured && !array.type().componentType().isPrimitive()) {
      return array;
    }
    Value length = lifter.arrays.length(array);
    Thing copy = lifter.arrays.make(array.type(), List.of(length));
    var zero = new Num(code.constant(0));
    if (arraycopy(List.of(array, zero, copy, zero, length)) == null) {
      throw lifter.refuse("clones an array of objects", "Use the array itself");
    }
    return copy;
  }

  /** All take an array or a buffer, and then an index. Floats are exchanged as their bits. */
  private @Nullable Value atomic(String name, MethodTypeDesc type, List<Value> arguments) {
    Class<?> owner = lifter.classes.load(type.parameterType(0), Group.class);
    if (!owner.isArray()) {
      return owner.equals(MemorySegment.class) ? atomicInBuffer(name, type, arguments) : null;
    }
    Class<?> element = owner.componentType();
    Kind kind = Primitives.stored(element);
    Kind bits = kind.bytes() == Long.BYTES ? Kind.LONG : Kind.INT;
    boolean isNative =
        switch (name) {
          case "peek", "exchange" -> true;
          case "add" -> !kind.isFloating();
          case "min", "max" -> kind == Kind.INT;
          default -> false;
        };
    if (!isNative) {
      return null;
    }
    int[] operands = new int[arguments.size() - 2];
    for (int i = 0; i < operands.length; i++) {
      int operand = arguments.get(i + 2).step();
      operands[i] = kind == bits ? operand : reinterpreted(bits, operand).step();
    }
    String function = name.equals("exchange") ? "cmpxchg" : name;
    Value former =
        lifter.arrays.atomic(
            function, bits, arguments.getFirst(), arguments.get(1).step(), operands);
    return kind == bits ? former : reinterpreted(kind, former.step());
  }

  private Value atomicInBuffer(String name, MethodTypeDesc type, List<Value> arguments) {
    String function =
        switch (name) {
          case "peekInt", "peekLong" -> "peek";
          case "exchange" -> "cmpxchg";
          default -> name.replace("At", "");
        };
    Kind kind = type.returnType().equals(ConstantDescs.CD_long) ? Kind.LONG : Kind.INT;
    int[] operands = arguments.stream().skip(1).mapToInt(Value::step).toArray();
    return lifter.eachObject(
        arguments.getFirst(),
        buffer -> new SegmentAccess(lifter).atomic((Captured) buffer, function, kind, operands));
  }

  /** A group that the body made itself has no phases: its method is a plain loop. */
  private @Nullable Value phase(Value group, Value action) {
    if (!(group instanceof Instance given)
        || lifter.groupSize == 0
        || given.members.getLast().value.step() != code.constant(lifter.groupSize)) {
      return null;
    }
    if (!lifter.isInGroup) {
      throw lifter.refuse(
          "starts a phase outside its group's own code", "Run one phase after another");
    }
    Block before = code.block;
    Block outer = lifter.loop;
    lifter.loop = code.follow(List.of(before));
    lifter.isInGroup = false;
    var item = new Num(code.act(Action.PHASE, Kind.INT, 0, "", code.constant(lifter.groupSize)));
    Block last;
    try {
      MethodTypeDesc type = MethodTypeDesc.ofDescriptor("(I)V");
      lifter.calls.invoke(true, IntConsumer.class, "accept", type, List.of(action, item));
      last = code.block;
    } catch (Unreachable everyItemThrows) {
      last = null;
    }
    code.leavePhase(before, last);
    lifter.isInGroup = true;
    lifter.loop = outer;
    return Thing.Null.NULL;
  }
}
