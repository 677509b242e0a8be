package dev.kiln.array.fuse;

import dev.kiln.Scalar;
import dev.kiln.array.memory.Casts;
import dev.kiln.array.memory.Layout;
import dev.kiln.array.memory.Storage;
import dev.kiln.array.memory.View;
import java.util.List;
import java.util.function.Predicate;

/** How to compute each element of an array. Its leaves broadcast to the shape that a pass gives. */
public sealed interface Lazy {
  Scalar type();

  /** A number, with the bits that {@link Scalar#get} gives, except that a half is a float. */
  record Constant(Scalar type, long bits) implements Lazy {}

  /** The position that a layout gives to the element's index. */
  record Position(Layout layout) implements Lazy {
    @Override
    public Scalar type() {
      return Scalar.LONG;
    }
  }

  /** What a fold or scan has gathered so far. */
  record Total(Scalar type) implements Lazy {}

  /** What a fold or scan is about to take in, or a map to store. */
  record Next(Scalar type) implements Lazy {}

  /** The element of a real view. */
  final class Load implements Lazy, Storage.Reader {
    private volatile View view;

    public Load(View view) {
      this.view = view;
    }

    @Override
    public Scalar type() {
      return view.type().scalar();
    }

    @Override
    public View view() {
      return view;
    }

    @Override
    public void detach() {
      View copy = Maps.copy(view.with(view.layout().withoutRepeats()));
      view = copy.with(copy.layout().broadcastTo(view.shape()));
    }
  }

  /** A step on other values. */
  final class Applied implements Lazy {
    final ElementStep step;
    final List<Lazy> operands;
    private final Scalar type;
    private final int size;

    /** How many passes have computed it. It only guides a choice, so threads may race. */
    int runs;

    Applied(ElementStep step, Scalar type, Lazy... operands) {
      this.step = step;
      this.type = type;
      this.operands = List.of(operands);
      int count = 1;
      for (Lazy operand : operands) {
        count += operand.size();
      }
      size = count;
    }

    @Override
    public Scalar type() {
      return type;
    }

    @Override
    public int size() {
      return size;
    }

    boolean isSlow() {
      return step.isSlow()
          || operands.stream().anyMatch(one -> one instanceof Applied inner && inner.isSlow());
    }

    @Override
    public int mostRuns() {
      int most = runs;
      for (Lazy operand : operands) {
        most = Math.max(most, operand.mostRuns());
      }
      return most;
    }
  }

  /** The nodes of the tree, counting a shared one each time. */
  default int size() {
    return 1;
  }

  /** How often its most repeated step has been computed. */
  default int mostRuns() {
    return 0;
  }

  /** Whether it loads from such a view. */
  default boolean reads(Predicate<View> which) {
    return this instanceof Applied applied
        ? applied.operands.stream().anyMatch(operand -> operand.reads(which))
        : this instanceof Load load && which.test(load.view());
  }

  /** An integer that the type holds, or the nearest floating value. */
  static Lazy of(Scalar type, long value) {
    return type.isFloating() ? of(type, (double) value) : new Constant(type, value);
  }

  /** The nearest value of a floating type. */
  static Lazy of(Scalar type, double value) {
    double near = type == Scalar.HALF ? Float.float16ToFloat(Casts.toHalf(value)) : value;
    return new Constant(type, (type == Scalar.HALF ? Scalar.FLOAT : type).floatingBits(near));
  }

  default Lazy to(Scalar other) {
    return other == type() ? this : new Applied(ElementStep.CAST, other, this);
  }

  /** A step that keeps the type. */
  default Lazy apply(ElementStep step) {
    return new Applied(step, type(), this);
  }

  /** A step on two values of one type. A comparison gives a {@code uchar}. */
  default Lazy apply(ElementStep step, Lazy other) {
    boolean compares = step.isBetween(ElementStep.LESS, ElementStep.EQUAL);
    if (type() == Scalar.ULONG && (compares || step.isBetween(ElementStep.MIN, ElementStep.MAX))) {
      Lazy signed = ordered().apply(step, other.ordered());
      return compares ? signed : signed.apply(ElementStep.XOR, Long.MIN_VALUE).to(Scalar.ULONG);
    }
    return new Applied(step, compares ? Scalar.UCHAR : type(), this, other);
  }

  default Lazy apply(ElementStep step, long number) {
    return apply(step, of(type(), number));
  }

  /** One of two values of one type, by this {@code uchar}. */
  default Lazy choose(Lazy then, Lazy otherwise) {
    return new Applied(ElementStep.WHERE, then.type(), this, then, otherwise);
  }

  /** A long that orders by this int first, and then by a position below 2^32. */
  default Lazy pairedWith(Lazy position) {
    return new Applied(ElementStep.PAIR, Scalar.LONG, this, position);
  }

  /** The position in a value from {@link #pairedWith}. */
  default Lazy lowHalf() {
    return apply(ElementStep.AND, 0xFFFF_FFFFL);
  }

  /** The number at this position in a view's storage. */
  default Lazy lookUp(View table) {
    var first = new Layout(new long[0], new long[0], table.layout().offset());
    return new Applied(
        ElementStep.LOOK_UP, table.type().scalar(), new Load(table.with(first)), this);
  }

  /** An int, or for 64 bits a long, that orders as NumPy sorts these values. */
  default Lazy ordered() {
    return switch (type()) {
      case HALF, FLOAT -> new Applied(ElementStep.ORDERED, Scalar.INT, this);
      case DOUBLE -> new Applied(ElementStep.ORDERED, Scalar.LONG, this);
      case UINT -> to(Scalar.INT).apply(ElementStep.XOR, Integer.MIN_VALUE);
      case ULONG -> to(Scalar.LONG).apply(ElementStep.XOR, Long.MIN_VALUE);
      case LONG -> this;
      default -> to(Scalar.INT);
    };
  }
}
