package dev.kiln.array;

import static dev.kiln.fuzz.Target.require;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Three bytes give an array's sides, and each further three a step on it. The chain, which Kiln
 * fuses and runs on views, gives what plain loops give one step at a time.
 */
public final class ArrayStepsTarget implements Target {
  private static final int RANK = 3;
  private static final int MAX_STEPS = 6;
  private static final int MAX_SIZE = 1 << 14;
  private static final int[] SIDES = {1, 2, 3, 4, 5, 8, 17, 33, 64, 130};

  /** An array beside the shape and elements that it must have. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pair(NdArray array, int[] shape, long[] values) {
    static Pair of(NdArray array, int[] shape, ToLongFunction<int[]> element) {
      long[] values = new long[shape[0] * shape[1] * shape[2]];
      Arrays.setAll(
          values,
          i ->
              element.applyAsLong(
                  new int[] {i / shape[2] / shape[1], i / shape[2] % shape[1], i % shape[2]}));
      return new Pair(array, shape, values);
    }

    long at(int[] index) {
      return values[(index[0] * shape[1] + index[1]) * shape[2] + index[2]];
    }

    LongStream line(int[] index, int axis) {
      return IntStream.range(0, shape[axis]).mapToLong(i -> at(with(index, axis, i)));
    }
  }

  private final Engine engine;

  public ArrayStepsTarget(Engine engine) {
    this.engine = engine;
  }

  @Override
  public List<byte[]> seeds() {
    var random = new Random(1);
    return Stream.generate(
            () -> {
              byte[] seed = new byte[RANK + 3 * MAX_STEPS];
              random.nextBytes(seed);
              return seed;
            })
        .limit(engine == Engine.JAVA ? 20 : 1)
        .toList();
  }

  @Override
  public void check(byte[] input) {
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(input, Math.max(input.length, RANK)));
    int[] shape = IntStream.range(0, RANK).map(_ -> SIDES[next(bytes) % SIDES.length]).toArray();
    if (shape[0] * shape[1] * shape[2] > MAX_SIZE) {
      shape[0] = 1;
    }
    long[] values = new Random(1).longs((long) shape[0] * shape[1] * shape[2], -9, 10).toArray();
    var pair = new Pair(NdArray.of(values.clone(), longs(shape)).on(engine), shape, values);
    for (int steps = 0; steps < MAX_STEPS && bytes.remaining() >= 3; steps++) {
      pair = step(pair, next(bytes), next(bytes) % RANK, next(bytes));
    }
    require(Arrays.equals(pair.array.shape(), longs(pair.shape)), "the shapes agree");
    require(Arrays.equals(pair.array.toArray(Type.LONG), pair.values), "the elements agree");
  }

  private static Pair step(Pair p, int kind, int axis, int n) {
    NdArray a = p.array;
    int side = p.shape[axis];
    int[] folded = with(p.shape, axis, 1);
    return switch (kind % 14) {
      case 0 -> {
        int from = n % side;
        int by = 1 + n / 86;
        yield Pair.of(
            a.slice(axis, from, side, by),
            with(p.shape, axis, Math.ceilDiv(side - from, by)),
            i -> p.at(with(i, axis, from + by * i[axis])));
      }
      case 1 -> Pair.of(a.flip(axis), p.shape, i -> p.at(with(i, axis, side - 1 - i[axis])));
      case 2 -> {
        int other = (axis + 1) % RANK;
        yield Pair.of(
            a.transpose(swapped(new int[] {0, 1, 2}, axis, other)),
            swapped(p.shape, axis, other),
            i -> p.at(swapped(i, axis, other)));
      }
      case 3 -> {
        int[] merged = with(folded, (axis + 1) % RANK, side * p.shape[(axis + 1) % RANK]);
        yield new Pair(a.reshape(longs(merged)), merged, p.values);
      }
      case 4 -> Pair.of(a.times(n).plus(1), p.shape, i -> p.at(i) * n + 1);
      case 5 ->
          Pair.of(
              a.minus(a.at(axis, n % side).newAxis(axis)),
              p.shape,
              i -> p.at(i) - p.at(with(i, axis, n % side)));
      case 6 -> folding(p, a.sum(axis), axis, Long::sum);
      case 7 -> folding(p, a.max(axis), axis, Math::max);
      case 8 ->
          Pair.of(
              a.argMin(axis).newAxis(axis),
              folded,
              i -> p.line(i, axis).boxed().toList().indexOf(p.line(i, axis).min().orElseThrow()));
      case 9 ->
          side > 130
              ? p
              : Pair.of(
                  a.cumulativeSum(axis), p.shape, i -> p.line(i, axis).limit(i[axis] + 1L).sum());
      case 10 ->
          side > 33
              ? p
              : Pair.of(a.sort(axis), p.shape, i -> p.line(i, axis).sorted().toArray()[i[axis]]);
      case 11 -> Pair.of(a.lessThan(0).choose(a.negated(), a), p.shape, i -> Math.abs(p.at(i)));
      case 12 -> { // An earlier result stays as it was, and the assignment overlaps itself.
        NdArray target = a.copy();
        NdArray earlier = target.times(3);
        target.assign(target.flip(axis));
        yield Pair.of(
            earlier.plus(target),
            p.shape,
            i -> 3 * p.at(i) + p.at(with(i, axis, side - 1 - i[axis])));
      }
      default ->
          p.values.length > MAX_SIZE
              ? p
              : Pair.of(
                  NdArray.concatenate(axis, a, a.slice(axis, 0, 1)),
                  with(p.shape, axis, side + 1),
                  i -> p.at(with(i, axis, i[axis] % side)));
    };
  }

  private static Pair folding(Pair p, NdArray result, int axis, LongBinaryOperator join) {
    return Pair.of(
        result.newAxis(axis),
        with(p.shape, axis, 1),
        i -> p.line(i, axis).reduce(join).orElseThrow());
  }

  private static int next(ByteBuffer bytes) {
    return Byte.toUnsignedInt(bytes.get());
  }

  private static int[] with(int[] numbers, int axis, int value) {
    int[] copy = numbers.clone();
    copy[axis] = value;
    return copy;
  }

  private static int[] swapped(int[] numbers, int a, int b) {
    return with(with(numbers, a, numbers[b]), b, numbers[a]);
  }

  private static long[] longs(int[] numbers) {
    return Arrays.stream(numbers).asLongStream().toArray();
  }
}
