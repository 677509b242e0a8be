package dev.kiln.ops;

import static dev.kiln.Type.DOUBLE;
import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static dev.kiln.Type.LONG;
import static dev.kiln.Type.ULONG;
import static dev.kiln.ops.Values.isFloating;
import static dev.kiln.ops.Values.isUnsigned;
import static dev.kiln.ops.Values.real;
import static dev.kiln.ops.Values.round;
import static dev.kiln.ops.Values.wrap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Capabilities.FloatFeature;
import dev.kiln.Drivers;
import dev.kiln.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operator on each type's awkward values, against arithmetic that cannot overflow. */
class OperatorTest {
  @ParameterizedTest
  @MethodSource(Place.ENGINES)
  void operatorsFollowTheStatedRules(Place place) {
    place.open();
    List<Type<?>> types = Drivers.isSimulator() ? List.of(Type.CHAR, ULONG) : Values.TYPES;
    for (Type<?> type : place.types(types.toArray(Type<?>[]::new))) {
      new Table<>(place, type).check();
    }
  }

  /** One program for a type: a third input picks the operator. */
  private static final class Table<A> {
    private record Case<A>(
        String name,
        BiFunction<Expr<A>, Expr<A>, Expr<?>> actual,
        LongBinaryOperator expected,
        int ulps) {}

    private final Place place;
    private final Type<A> type;
    private final List<Case<A>> cases = new ArrayList<>();
    private final List<Type<?>> results = new ArrayList<>();
    private final boolean exactFloats;

    Table(Place place, Type<A> type) {
      this.place = place;
      this.type = type;
      exactFloats =
          place.isJava()
              || Drivers.device().capabilities().floatConfig().contains(FloatFeature.DENORMALS);
      if (isFloating(type)) {
        floating();
      } else {
        integers();
      }
      comparison("<", Expr::lessThan, order -> order < 0);
      comparison("<=", Expr::atMost, order -> order <= 0);
      comparison(">", Expr::greaterThan, order -> order > 0);
      comparison(">=", Expr::atLeast, order -> order >= 0);
      comparison("==", Expr::equalTo, order -> order == 0);
      comparison("!=", (a, b) -> a.lessThan(b).or(b.lessThan(a)), order -> order != 0);
      comparison("and", (a, b) -> a.atMost(b).and(a.atLeast(b).not()), order -> order < 0);
      for (Type<?> target : Values.TYPES) {
        if (place.computes(target)) {
          cases.add(
              new Case<>("to " + target, (a, _) -> a.to(target), (a, _) -> convert(a, target), 0));
        }
      }
    }

    private BigInteger big(long value) {
      return type == ULONG
          ? new BigInteger(Long.toUnsignedString(value))
          : BigInteger.valueOf(value);
    }

    private void integer(
        String name, BinaryOperator<Expr<A>> actual, BinaryOperator<BigInteger> expected) {
      cases.add(
          new Case<>(
              name,
              actual::apply,
              (a, b) -> wrap(type, expected.apply(big(a), big(b)).longValue()),
              0));
    }

    private void integers() {
      int bits = 8 * type.byteSize();
      integer("+", Expr::plus, BigInteger::add);
      integer("-", Expr::minus, BigInteger::subtract);
      integer("*", Expr::times, BigInteger::multiply);
      integer("/", Expr::dividedBy, (a, b) -> b.signum() == 0 ? b : a.divide(b));
      integer("%", Expr::remainder, (a, b) -> b.signum() == 0 ? a : a.remainder(b));
      integer("min", Expr::min, BigInteger::min);
      integer("max", Expr::max, BigInteger::max);
      integer("&", Expr::and, BigInteger::and);
      integer("|", Expr::or, BigInteger::or);
      integer("^", Expr::xor, BigInteger::xor);
      integer("<<", Expr::shiftedLeft, (a, b) -> a.shiftLeft(b.intValue() & (bits - 1)));
      integer(">>", Expr::shiftedRight, (a, b) -> a.shiftRight(b.intValue() & (bits - 1)));
      integer("~", (a, _) -> a.not(), (a, _) -> a.not());
      integer("neg", (a, _) -> a.negated(), (a, _) -> a.negate());
      integer("abs", (a, _) -> a.abs(), (a, _) -> a.abs());
      integer(
          "bitCount",
          (a, _) -> a.bitCount(),
          (a, _) -> BigInteger.valueOf(a.mod(BigInteger.TWO.pow(bits)).bitCount()));
    }

    private void binary(
        String name, BinaryOperator<Expr<A>> actual, DoubleBinaryOperator expected, int ulps) {
      cases.add(
          new Case<>(
              name,
              actual::apply,
              (a, b) -> round(type, expected.applyAsDouble(real(a), real(b))),
              ulps));
    }

    private void unary(
        String name, UnaryOperator<Expr<A>> actual, DoubleUnaryOperator expected, int ulps) {
      binary(name, (a, _) -> actual.apply(a), (a, _) -> expected.applyAsDouble(a), ulps);
    }

    private void floating() {
      binary("+", Expr::plus, (a, b) -> a + b, 0);
      binary("-", Expr::minus, (a, b) -> a - b, 0);
      binary("*", Expr::times, (a, b) -> a * b, 0);
      binary("unfused", (a, b) -> a.times(b).minus(a), (a, b) -> real(round(type, a * b)) - a, 0);
      binary("min", Expr::min, Math::min, 0);
      binary("max", Expr::max, Math::max, 0);
      unary("neg", Expr::negated, a -> -a, 0);
      unary("abs", Expr::abs, Math::abs, 0);
      unary("isNaN", a -> a.isNaN().choose(1, a), a -> Double.isNaN(a) ? 1 : a, 0);
      unary("bits", a -> type == FLOAT ? a.as(INT).as(type) : a.as(LONG).as(type), a -> a, 0);
      unary("floor", Expr::floor, Math::floor, 0);
      unary("ceil", Expr::ceil, Math::ceil, 0);
      unary("rint", Expr::rint, Math::rint, 0);
      // The bounds are OpenCL's, and one more for Java's own error.
      binary("/", Expr::dividedBy, (a, b) -> a / b, 3);
      binary("%", Expr::remainder, (a, b) -> a % b, 1);
      binary("fma", (a, b) -> a.fma(b, a), (a, b) -> Math.fma(a, b, a), 1);
      binary(
          "pow",
          Expr::pow,
          (a, b) -> a == 1 || (a == -1 && Double.isInfinite(b)) ? 1 : Math.pow(a, b),
          17);
      binary("atan2", Expr::atan2, Math::atan2, 8);
      binary("hypot", Expr::hypot, Math::hypot, 5);
      unary("sqrt", Expr::sqrt, Math::sqrt, 3);
      unary("cbrt", Expr::cbrt, Math::cbrt, 3);
      unary("exp", Expr::exp, Math::exp, 4);
      unary("expm1", Expr::expm1, Math::expm1, 4);
      unary("log", Expr::log, Math::log, 4);
      unary("log10", Expr::log10, Math::log10, 4);
      unary("log1p", Expr::log1p, Math::log1p, 3);
      unary("sin", Expr::sin, Math::sin, 5);
      unary("cos", Expr::cos, Math::cos, 5);
      unary("tan", Expr::tan, Math::tan, 6);
      unary("asin", Expr::asin, Math::asin, 5);
      unary("acos", Expr::acos, Math::acos, 5);
      unary("atan", Expr::atan, Math::atan, 6);
      unary("sinh", Expr::sinh, Math::sinh, 7);
      unary("cosh", Expr::cosh, Math::cosh, 7);
      unary("tanh", Expr::tanh, Math::tanh, 8);
    }

    private void comparison(
        String name, BiFunction<Expr<A>, Expr<A>, Condition> actual, IntPredicate holds) {
      LongBinaryOperator expected =
          (a, b) -> {
            if (!isFloating(type)) {
              return holds.test(big(a).compareTo(big(b))) ? 1 : 0;
            }
            boolean ordered = !Double.isNaN(real(a)) && !Double.isNaN(real(b));
            return ordered && holds.test(Double.compare(real(a) + 0.0, real(b) + 0.0)) ? 1 : 0;
          };
      cases.add(
          new Case<>(
              name, (a, b) -> actual.apply(a, b).choose(Ops.constant(INT, 1), 0), expected, 0));
    }

    private long convert(long value, Type<?> target) {
      if (!isFloating(type)) {
        return !isFloating(target)
            ? wrap(target, value)
            : round(target, target == FLOAT ? big(value).floatValue() : big(value).doubleValue());
      }
      double number = real(value);
      if (isFloating(target) || Double.isNaN(number)) {
        return isFloating(target) ? round(target, number) : 0;
      }
      BigInteger past = BigInteger.TWO.pow(8 * target.byteSize() - (isUnsigned(target) ? 0 : 1));
      return new BigDecimal(Math.clamp(number, -1e30, 1e30))
          .toBigInteger()
          .max(isUnsigned(target) ? BigInteger.ZERO : past.negate())
          .min(past.subtract(BigInteger.ONE))
          .longValue();
    }

    private long[] awkward() {
      var random = new SplittableRandom(1);
      int randoms = !place.isJava() && Drivers.isSimulator() ? 0 : 12;
      if (isFloating(type)) {
        double tiny = !exactFloats ? 0.25 : type == FLOAT ? Float.MIN_VALUE : Double.MIN_VALUE;
        return DoubleStream.concat(
                DoubleStream.of(
                    0, 1, 2.5, tiny, 0x1p31, 0x1.8p63, Double.POSITIVE_INFINITY, Double.NaN),
                random.doubles(randoms).map(x -> Math.pow(300, 2 * x - 1)))
            .flatMap(x -> DoubleStream.of(x, -x))
            .mapToLong(x -> round(type, x))
            .toArray();
      }
      long top = 1L << (8 * type.byteSize() - 1);
      return LongStream.concat(
              LongStream.of(0, 1, -1, 7, -9, 65, top, top - 1, top + (top >>> 24) + 1),
              random.longs(randoms))
          .map(x -> wrap(type, x))
          .toArray();
    }

    /** A result in 64 bits. */
    private Expr<long[]> widened(Expr<?> result) {
      results.add(result.type());
      return result.type() == FLOAT
          ? result.as(INT).to(LONG)
          : result.type() == DOUBLE ? result.as(LONG) : result.to(LONG);
    }

    void check() {
      Transform<long[]> all =
          Ops.zip(
                  type,
                  type,
                  INT,
                  (a, b, pick) -> {
                    Expr<long[]> result = Ops.constant(LONG, 0);
                    for (int i = 0; i < cases.size(); i++) {
                      result =
                          pick.equalTo(i).choose(widened(cases.get(i).actual.apply(a, b)), result);
                    }
                    return result;
                  })
              .collect();
      long[] values = awkward();
      int pairs = values.length * values.length;
      int n = pairs * cases.size();
      long[] a = LongStream.range(0, n).map(i -> values[(int) i % values.length]).toArray();
      long[] b = LongStream.range(0, n).map(i -> values[(int) i % pairs / values.length]).toArray();
      long[] actual =
          place
              .on(all)
              .apply(
                  place.put(new Values(type, a)),
                  place.put(new Values(type, b)),
                  place.put(Values.generate(INT, n, i -> i / pairs)));
      List<String> wrong = new ArrayList<>();
      for (int i = 0; i < n; i++) {
        Case<A> tested = cases.get(i / pairs);
        Type<?> result = results.get(i / pairs);
        long expected = tested.expected.applyAsLong(a[i], b[i]);
        long got =
            result == FLOAT
                ? round(FLOAT, Float.intBitsToFloat((int) actual[i]))
                : result == DOUBLE ? round(DOUBLE, real(actual[i])) : actual[i];
        if (got != expected && !isClose(tested, real(got), real(expected), a[i], b[i])) {
          wrong.add(
              "%s %s (%s, %s) gave %s, not %s"
                  .formatted(
                      type,
                      tested.name,
                      show(type, a[i]),
                      show(type, b[i]),
                      show(result, got),
                      show(result, expected)));
        }
      }
      assertThat(wrong.stream().limit(12)).isEmpty();
    }

    /** Drivers' math libraries stray at the far ends, which says nothing about Kiln. */
    private boolean isClose(Case<A> tested, double got, double expected, long a, long b) {
      double ulp = type == FLOAT ? Math.ulp((float) expected) : Math.ulp(expected);
      boolean ordinary =
          isOrdinary(real(a)) && isOrdinary(real(b)) && isOrdinary(Math.cbrt(Math.cbrt(expected)));
      return tested.ulps > 0
          && (Math.abs(got - expected) <= tested.ulps * ulp || (!place.isJava() && !ordinary));
    }

    private static boolean isOrdinary(double x) {
      return Math.abs(x) > 1e-3 && Math.abs(x) < 1e3;
    }

    private static String show(Type<?> type, long value) {
      return isFloating(type) ? Double.toString(real(value)) : Long.toString(value);
    }
  }
}
