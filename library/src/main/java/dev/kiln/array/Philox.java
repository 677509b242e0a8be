package dev.kiln.array;

import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.random.Draws;
import dev.kiln.array.random.LiftedDraw;
import dev.kiln.array.random.RandomFill;
import dev.kiln.ops.Expr;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A stream of random numbers, each of which is a function of the seed and its index. It has the
 * same bits on every engine: as an array, in a Java kernel, and in an operation of {@code ops}.
 *
 * {@snippet :
 * var random = Philox.of(42);
 * NdArray noise = random.normal(Type.FLOAT, 1000);
 * Parallel.fastest().forEach(1000, i -> x[i] += random.normalFloat(i)); // the same numbers
 * }
 *
 * <p>It is immutable, so <b>asking twice gives the same numbers</b>. For new ones, take another
 * {@link #stream} or {@link #skip} those that you have used. Different distributions and types are
 * independent of each other. The generator is Philox4x32-10, which does not suit cryptography.
 *
 * <p>Its key is the seed. Its counter is the number of a block of 128 bits, the stream and the tag
 * below. NumPy's {@code Philox} is the 64-bit variant, and gives other numbers. An array is the
 * fastest form, since it uses all of each block. An expression of {@code ops} has room for two
 * draws.
 *
 * <table class="striped">
 * <caption>How the numbers are made</caption>
 * <tr><th>At an index<th>From the generator's bits<th>Tag
 * <tr><td>{@code bits(i)}<td>64 as they are<td>0
 * <tr><td>{@code uniformFloat(i)}<td>The top 24 of 32, over 2^24. It is never 1<td>1
 * <tr><td>{@code uniformDouble(i)}<td>The top 53 of 64, over 2^53<td>2
 * <tr><td>{@code normalFloat(i)}<td>Box-Muller: 32 for the radius and 32 for the angle give a
 * cosine and a sine. The tails end at 6.56<td>3
 * <tr><td>{@code normalDouble(i)}<td>The same with 64 for each. The tails end at 9.35<td>4
 * <tr><td>{@code integer(i, low, high)}<td>64, scaled to the {@code int}s below {@code high}<td>5
 * </table>
 */
public final class Philox implements Serializable {
  private static final long serialVersionUID = 1;

  private final Draws draws;
  private final long start;

  /** An empty array where new ones are to live, or null for the host. */
  private final transient @Nullable NdArray place;

  private Philox(Draws draws, long start, @Nullable NdArray place) {
    this.draws = draws;
    this.start = start;
    this.place = place;
  }

  /** Stream 0 of a seed. */
  public static Philox of(long seed) {
    return new Philox(new Draws(seed, 0), 0, null);
  }

  /** The start of the seed's stream with this number, which is independent of all the others. */
  public Philox stream(int number) {
    return new Philox(new Draws(draws.seed(), number), 0, place);
  }

  /** This stream without its first numbers. */
  public Philox skip(long count) {
    if (count < 0 || start + count < 0) {
      throw new IllegalArgumentException("cannot skip " + count + " numbers after " + start);
    }
    return new Philox(draws, start + count, place);
  }

  /** This stream with its arrays made on an engine. Serializing it drops the engine. */
  public Philox on(Engine engine) {
    return new Philox(draws, start, onHost().on(engine));
  }

  /** This stream with its arrays made in a context of yours. */
  public Philox on(Context context) {
    return new Philox(draws, start, onHost().on(context));
  }

  // Arrays

  /** The first numbers from 0 up to but not 1, row after row, as floats or doubles. */
  public NdArray uniform(Type<?> type, long... shape) {
    return isFloat(type) ? fill().uniformFloats(shape) : fill().uniformDoubles(shape);
  }

  /** The first normal numbers of mean 0 and variance 1, row after row, as floats or doubles. */
  public NdArray normal(Type<?> type, long... shape) {
    return isFloat(type) ? fill().normalFloats(shape) : fill().normalDoubles(shape);
  }

  /** The first ints from {@code low} up to but not {@code high}, row after row. */
  public NdArray integers(int low, int high, long... shape) {
    checkBounds(low, high);
    return fill().integers(low, high, shape);
  }

  // Single numbers, which a Java kernel may ask for

  /** The multiple of 2^-24 at an index, from 0 up to but not 1. */
  public float uniformFloat(long index) {
    return draws.uniformFloat(start + index);
  }

  /** The same inside an operation. */
  public Expr<float[]> uniformFloat(Expr<long[]> index) {
    return lifted(LiftedDraw.UNIFORM_FLOAT, index);
  }

  /** The multiple of 2^-53 at an index, from 0 up to but not 1. */
  public double uniformDouble(long index) {
    return draws.uniformDouble(start + index);
  }

  /** The same inside an operation. */
  public Expr<double[]> uniformDouble(Expr<long[]> index) {
    return lifted(LiftedDraw.UNIFORM_DOUBLE, index);
  }

  /** The normal number at an index. Its tails end at 6.56. */
  public float normalFloat(long index) {
    return draws.normalFloat(start + index);
  }

  /** The same inside an operation. */
  public Expr<float[]> normalFloat(Expr<long[]> index) {
    return lifted(LiftedDraw.NORMAL_FLOAT, index);
  }

  /** The normal number at an index. Its tails end at 9.35. */
  public double normalDouble(long index) {
    return draws.normalDouble(start + index);
  }

  /** The same inside an operation. */
  public Expr<double[]> normalDouble(Expr<long[]> index) {
    return lifted(LiftedDraw.NORMAL_DOUBLE, index);
  }

  /** The int at an index, from {@code low} up to but not {@code high}. */
  public int integer(long index, int low, int high) {
    checkBounds(low, high);
    return draws.integer(start + index, low, high);
  }

  /** The same inside an operation. */
  public Expr<int[]> integer(Expr<long[]> index, int low, int high) {
    checkBounds(low, high);
    return LiftedDraw.INTEGER.at(draws, index.plus(start), low, high);
  }

  /** The generator's own 64 bits at an index. */
  public long bits(long index) {
    return draws.bits(start + index);
  }

  /** The same inside an operation. */
  public Expr<long[]> bits(Expr<long[]> index) {
    return lifted(LiftedDraw.BITS, index);
  }

  private <A> Expr<A> lifted(LiftedDraw draw, Expr<long[]> index) {
    return draw.at(draws, index.plus(start), 0, 0);
  }

  private RandomFill fill() {
    return new RandomFill(place != null ? place : onHost(), draws, start);
  }

  private static NdArray onHost() {
    return NdArray.of(new int[0]);
  }

  private static boolean isFloat(Type<?> type) {
    if (!type.equals(Type.FLOAT) && !type.equals(Type.DOUBLE)) {
      throw new IllegalArgumentException(
          "uniform and normal numbers are floats or doubles, not " + type);
    }
    return type.equals(Type.FLOAT);
  }

  private static void checkBounds(int low, int high) {
    if (low >= high) {
      throw new IllegalArgumentException("there is no integer from " + low + " up to " + high);
    }
  }

  @Override
  public String toString() {
    return "Philox seed %d, stream %d, from %d".formatted(draws.seed(), draws.stream(), start);
  }
}
