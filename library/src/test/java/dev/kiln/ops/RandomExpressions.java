package dev.kiln.ops;

import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.LONG;
import static dev.kiln.ops.Values.isFloating;

import dev.kiln.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;

/** Seeded expressions and data, made only of what the package promises the same bits for. */
final class RandomExpressions {
  /** An expression, and how it reads in a failure's message. */
  record Shown<A>(Expr<A> expr, String text) {}

  private record Function<A>(String name, int arity, BinaryOperator<Expr<A>> apply) {}

  /** No few products of these are denormal. */
  private static final double[] REALS = {
    0,
    1,
    2,
    0.5,
    2.5,
    0.1,
    255,
    1e10,
    0x1p23 + 1,
    0x1p31,
    0x1p63,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  final SplittableRandom random;
  final List<Type<?>> inputs = new ArrayList<>();
  private final List<Type<?>> types;

  RandomExpressions(long seed, List<Type<?>> types) {
    this.random = new SplittableRandom(seed);
    this.types = types;
    for (int i = 0; i < 3; i++) {
      inputs.add(type());
    }
  }

  /** Floats come up more often than their share, since compilers take most liberties with them. */
  Type<?> type() {
    return random.nextInt(4) == 0 ? FLOAT : pick(types);
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  /** A value as {@link Values} holds it, mostly one at which arithmetic has a special case. */
  private long value(Type<?> type) {
    int sign = random.nextBoolean() ? 1 : -1;
    if (isFloating(type)) {
      double size =
          random.nextInt(4) == 0 ? random.nextDouble(300) : REALS[random.nextInt(REALS.length)];
      return Values.round(type, sign * size);
    }
    long top = 1L << (8 * type.byteSize() - 1);
    long size = pick(List.of(0L, 1L, 2L, top, top - 1, random.nextLong(70), random.nextLong()));
    return Values.wrap(type, sign * size);
  }

  Values values(Type<?> type, int length) {
    long[] at = new long[length];
    Arrays.setAll(at, _ -> value(type));
    return new Values(type, at);
  }

  <A> Shown<A> expression(Ops.Row row, Type<A> type, int depth) {
    if (depth == 0) {
      return leaf(row, type);
    }
    int form = random.nextInt(8);
    if (form < 2) {
      Shown<?> other = expression(row, type(), depth - 1);
      return new Shown<>(other.expr.to(type), "(" + type + ")" + other.text);
    }
    Shown<A> a = expression(row, type, depth - 1);
    Shown<A> b = random.nextInt(8) == 0 ? a : expression(row, type, random.nextInt(depth));
    if (form == 2) {
      return choice(row, type(), depth - 1, a, b);
    }
    Function<A> function = pick(functions(type));
    return new Shown<>(
        function.apply.apply(a.expr, b.expr),
        function.name + "(" + a.text + (function.arity == 1 ? "" : ", " + b.text) + ")");
  }

  private <A> Shown<A> leaf(Ops.Row row, Type<A> type) {
    int form = random.nextInt(8);
    if (form < 2) {
      long value = value(type);
      Number number = isFloating(type) ? (Number) Values.real(value) : (Number) value;
      return new Shown<>(Ops.constant(type, number), "(" + type + ")" + number);
    }
    if (form == 2) {
      return new Shown<>(Ops.index().to(type), "(" + type + ")index");
    }
    int input = inputs.contains(type) && form > 4 ? inputs.indexOf(type) : random.nextInt(3);
    Expr<?> element = row.get(input, inputs.get(input));
    return new Shown<>(element.to(type), "(" + type + ")" + inputs.get(input) + input);
  }

  private <A, C> Shown<A> choice(Ops.Row row, Type<C> type, int depth, Shown<A> a, Shown<A> b) {
    Shown<C> left = expression(row, type, depth);
    Shown<C> right = random.nextInt(8) == 0 ? left : expression(row, type, 0);
    String comparison = pick(List.of("<", "<=", "==", "!<", "!<=", "!="));
    Condition holds =
        switch (comparison) {
          case "<", "!<" -> left.expr.lessThan(right.expr);
          case "<=", "!<=" -> left.expr.atMost(right.expr);
          default -> left.expr.equalTo(right.expr);
        };
    return new Shown<>(
        (comparison.startsWith("!") ? holds.not() : holds).choose(a.expr, b.expr),
        "(%s %s %s ? %s : %s)".formatted(left.text, comparison, right.text, a.text, b.text));
  }

  private static <A> List<Function<A>> functions(Type<A> type) {
    List<Function<A>> all =
        new ArrayList<>(
            List.of(
                new Function<>("plus", 2, Expr::plus),
                new Function<>("minus", 2, Expr::minus),
                new Function<>("times", 2, Expr::times),
                new Function<>("min", 2, Expr::min),
                new Function<>("max", 2, Expr::max),
                new Function<>("negated", 1, (a, _) -> a.negated()),
                new Function<>("abs", 1, (a, _) -> a.abs())));
    all.addAll(
        isFloating(type)
            ? List.of(
                new Function<>("floor", 1, (a, _) -> a.floor()),
                new Function<>("ceil", 1, (a, _) -> a.ceil()),
                new Function<>("rint", 1, (a, _) -> a.rint()))
            : List.of(
                new Function<>("dividedBy", 2, Expr::dividedBy),
                new Function<>("remainder", 2, Expr::remainder),
                new Function<>("and", 2, Expr::and),
                new Function<>("or", 2, Expr::or),
                new Function<>("xor", 2, Expr::xor),
                new Function<>("shiftedLeft", 2, Expr::shiftedLeft),
                new Function<>("shiftedRight", 2, Expr::shiftedRight),
                new Function<>("not", 1, (a, _) -> a.not()),
                new Function<>("bitCount", 1, (a, _) -> a.bitCount())));
    return all;
  }

  /** A value's bits, with all NaNs as one. */
  static <A> Expr<long[]> bits(Expr<A> value) {
    if (!isFloating(value.type())) {
      return value.to(LONG);
    }
    return value
        .isNaN()
        .choose(-1, value.type() == FLOAT ? value.as(INT).to(LONG) : value.as(LONG));
  }
}
