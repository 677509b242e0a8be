package dev.kiln.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Legal Java that few people write, and for which javac emits unusual code. */
@Tag("once")
class CornersTest extends OnDevice {
  private final int[] data = ints(N);

  record Point(float x, long y) {}

  record Line(Point from, Point to, boolean isDashed) {}

  enum Side {
    LEFT,
    RIGHT
  }

  interface Marked {
    default int mark() {
      return 7;
    }
  }

  static final class Cell {
    final int value;
    final Cell self = this;

    Cell(int value) {
      if (value < 0) {
        throw new IllegalArgumentException();
      }
      super();
      this.value = value;
    }

    final class Inner {
      int twice() {
        return 2 * value;
      }
    }
  }

  @Test
  @SuppressWarnings({
    "TraditionalSwitchExpression",
    "StatementSwitchToExpressionSwitch",
    "Finally",
    "LabelledBreakTarget",
    "NarrowingCompoundAssignment",
    "lossy-conversions"
  })
  void jumps() {
    new Batch(N)
        .whole(
            "a switch with only a default",
            i -> {
              int x = i;
              switch (x) {
                default:
                  x += 2;
              }
              return 3L * x
                  + switch (i) {
                    default -> x;
                  };
            })
        .whole(
            "a loop with values on the stack",
            i ->
                5L * i
                    + new Point(
                            i,
                            switch (i & 1) {
                              case 0 -> 1;
                              default -> {
                                long product = 1;
                                for (int k = 1; k < i % 9; k++) {
                                  product *= k;
                                }
                                yield product;
                              }
                            })
                        .y())
        .whole(
            "two loops with one head, left from the inside",
            i -> {
              int x = i;
              found:
              {
                do {
                  while (x % 4 != 0) {
                    if (++x % 37 == 0) {
                      break found;
                    }
                  }
                } while ((x += 5) < 300);
                x = -x;
              }
              return x;
            })
        .whole(
            "a loop whose test is constant only at first",
            i -> {
              int sum = 0;
              while (sum < 50) {
                sum += 1 + (data[i] & 15);
              }
              return sum;
            })
        .whole(
            "a short loop that fills an array of records",
            i -> {
              var corners = new Point[3];
              for (int k = 0; k < corners.length; k++) {
                corners[k] = new Point(k, (long) k * i);
              }
              return corners[i % 3].y();
            })
        .whole(
            "finally, with nothing that throws",
            i -> {
              int x = i;
              try {
                if (i > 9) {
                  return x;
                }
              } finally {
                x *= 2;
              }
              return x;
            })
        .whole(
            "chained assignments",
            i -> {
              long[] wide = {1, 2};
              byte[] narrow = {3, 4};
              int k = i & 1;
              long x = wide[k] += narrow[k ^= 1] >>>= i;
              return x + wide[k]++ + wide[k] + narrow[k]-- + narrow[k];
            })
        .assertSameOn(parallel);
  }

  @Test
  @SuppressWarnings("ReferenceEquality")
  void objects() {
    var origin = new Point(0, 0);
    Line[] lines = {new Line(origin, null, true), new Line(new Point(Float.NaN, 1), origin, false)};
    int[][] rows = {data, null};
    Object[] things = {1, 2L, 'c', Side.RIGHT, origin, data, true};
    new Batch(N)
        .whole("equal", i -> line(i).equals(lines[i % 2]) ? 1 : 0)
        .whole("equal or null", i -> Objects.equals(line(i).to(), lines[i % 2].to()) ? 1 : 0)
        .whole("hashed", i -> line(i).hashCode())
        .whole("new", i -> new Point(0, 0) == origin ? 1 : 0)
        .whole("class", i -> things[i % 7].getClass() == Point.class ? 1 : 0)
        .whole(
            "patterns",
            i ->
                switch (things[i % 7]) {
                  case Integer number when number > i -> number;
                  case Number number -> 10 + number.longValue();
                  case Character letter -> letter;
                  case Side.LEFT -> -1;
                  case Side side -> side.compareTo(Side.LEFT);
                  case int[] numbers -> numbers[i];
                  default -> things[i % 7] instanceof Boolean truth && truth ? 5 : 6;
                })
        .whole(
            "a marked lambda",
            i -> {
              var twice = (IntUnaryOperator & Marked & Serializable) x -> 2 * x + i;
              return twice.applyAsInt(twice.mark());
            })
        .whole("inner and cyclic", i -> new Cell(i).self.new Inner().twice())
        .whole("varargs", i -> total() + total(i) + total(i, data[i], 3))
        .whole("a group of its own", i -> countItems(new Group(0, i % 5)))
        .whole(
            "copies",
            i -> {
              var window = new int[3];
              if (rows[i % 2] != null) {
                System.arraycopy(rows[i % 2], i / 2, window, 1, 2);
              }
              return total(Arrays.copyOf(window, 5)) + total(Arrays.copyOfRange(window, 1, 2));
            })
        .assertSameOn(parallel);
  }

  private static Line line(int i) {
    return new Line(
        new Point(i % 3 == 0 ? Float.NaN : i % 3 == 1 ? 0 : -0f, i % 5 & 1),
        i % 4 < 2 ? new Point(0, 0) : null,
        i % 7 < 4);
  }

  private static long total(int... numbers) {
    long total = 0;
    for (int number : numbers) {
      total = 3 * total + number;
    }
    return total;
  }

  private static int countItems(Group group) {
    int[] count = {0};
    group.forEach(item -> count[0] += item + 1);
    return count[0];
  }

  @Test
  void messagesMayHoldRecordsEnumsAndChosenWords() {
    Body.OfIndex body =
        i -> {
          String word = "none";
          for (int k = 0; k < i; k++) {
            word = data[k] > 0 ? "plus" : "minus";
          }
          assert i != 9 : line(i).toString() + (i > 3 ? Side.LEFT : Side.RIGHT) + word;
        };
    assertThatThrownBy(() -> parallel.forEach(N, body))
        .isInstanceOf(AssertionError.class)
        .hasMessage(line(9) + "LEFT" + (data[8] > 0 ? "plus" : "minus"));
  }

  @Test
  void theAbsoluteValueOfTheLeastIntIsNegative() {
    int[] values = {Integer.MIN_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE, -7};
    parallel.forEach(values.length, i -> values[i] = Math.abs(values[i]) % (-1 - (i & 7)));
    assertThat(values).containsExactly(0, 0, -2, 3);
  }

  @Test
  void aChoiceOfObjectsThatHoldThemselvesIsRefused() {
    var out = new int[N];
    assertThatThrownBy(
            () -> parallel.forEach(N, i -> out[i] = (i > 3 ? new Cell(1) : new Cell(2)).value))
        .isInstanceOf(TranslationException.class)
        .hasMessageContaining("hold each other");
    assertThat(out).containsOnly(0);
  }
}
