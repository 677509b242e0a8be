package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.ops.Condition;
import dev.kiln.ops.Expr;
import dev.kiln.ops.Ops;
import java.util.function.Function;

/** Makes masks by comparing each pixel with a number. */
final class Threshold {
  private Threshold() {}

  /** The pixels above a value. */
  static NdArray above(NdArray picture, double value) {
    Stacks.check(picture);
    if (Double.isNaN(value)) {
      throw new IllegalArgumentException("a threshold cannot be NaN");
    }
    NdArray samples = plain(picture);
    return switch (samples.type().scalar()) {
      case FLOAT -> where(samples, x -> x.greaterThan((float) value));
      // The cast stops at the limits of an int, which no such pixel reaches.
      case CHAR, UCHAR, SHORT, USHORT ->
          where(samples, x -> x.to(Type.INT).greaterThan((int) Math.floor(value)));
      case DOUBLE -> where(samples, x -> x.greaterThan(value));
      default -> where(samples, x -> x.to(Type.LONG).greaterThan((long) Math.floor(value)));
    };
  }

  static NdArray notZero(NdArray picture) {
    return where(plain(picture), x -> x.equalTo(0).not());
  }

  /** The picture as {@code ops} takes it. */
  static NdArray plain(NdArray picture) {
    return picture.type().equals(Type.HALF)
        ? Stacks.withRoom(picture, 1, picture.size() * Float.BYTES).astype(Type.FLOAT)
        : picture.dense();
  }

  private static NdArray where(NdArray samples, Function<Expr<?>, Condition> test) {
    NdArray mask = samples.newUninitialized(Type.UCHAR, samples.shape());
    var compare =
        Ops.of(samples.type()).map(x -> test.apply(x).choose(Ops.constant(Type.UCHAR, 1), 0));
    samples.placed(compare.collect()).into(mask.data(), samples.data());
    return mask;
  }
}
