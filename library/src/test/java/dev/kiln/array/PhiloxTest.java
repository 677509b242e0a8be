package dev.kiln.array;

import static dev.kiln.Type.DOUBLE;
import static dev.kiln.Type.FLOAT;
import static dev.kiln.Type.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.ops.Expr;
import dev.kiln.ops.Ops;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PhiloxTest {
  private static final int LENGTH = Drivers.isSimulator() ? 101 : 10_007;

  /** It starts inside a block, and its counter carries into the second word. */
  private static final Philox RANDOM = Philox.of(-77).stream(-5).skip((1L << 34) - 51);

  static List<Engine> engines() {
    return List.of(Engine.JAVA, Drivers.device());
  }

  private static double[] each(LongToDoubleFunction draw) {
    return LongStream.range(0, LENGTH).mapToDouble(draw).toArray();
  }

  private static double[] doubles(NdArray array) {
    return array.on(Engine.JAVA).toArray(DOUBLE);
  }

  @Test
  @Tag("once")
  void theStreamIsAsTheManualHasIt(@TempDir Path folder) throws Exception {
    var answers =
        Answers.of(
            folder,
            """
            def words(kind, each):
                at = (np.arange(10_007) + 2**34 - 51).astype('u8')
                low, half = np.uint64(2**32 - 1), np.uint64(32)
                block = at // np.uint64(each)
                c = [block & low, block >> half, np.uint64(2**32 - 5), np.uint64(kind)]
                for r in range(10):
                    p, q = c[0] * np.uint64(0xD2511F53), c[2] * np.uint64(0xCD9E8D57)
                    k = [np.uint64((key + r * step) % 2**32) for key, step in ((-77, 0x9E3779B9), (-1, 0xBB67AE85))]
                    c = [q >> half ^ c[1] ^ k[0], q & low, p >> half ^ c[3] ^ k[1], p & low]
                c = c if each == 4 else [c[0] | c[1] << half, c[2] | c[3] << half]
                return (at % np.uint64(each)).astype(int), c
            def normal(kind, each, bits):
                i, c = words(kind, each)
                u = (np.choose(i & 2, c) >> np.uint64(1) | np.uint64(1)).astype(f'f{bits // 8}') / 2.0**(bits - 1)
                angle = 2 * np.pi * np.choose(i | 1, c) / 2.0**bits
                wave = np.where(i & 1, np.sin(angle), np.cos(angle))
                return (np.sqrt(-2 * np.log(u.astype('f8'))) * wave).astype(f'f{bits // 8}')
            save('uniform', f=((np.choose(*words(1, 4)) >> np.uint64(8)) / 2.0**24).astype('f4'),
                 d=(np.choose(*words(2, 2)) >> np.uint64(11)) / 2.0**53)
            save('normal', f=normal(3, 4, 32), d=normal(4, 2, 64))
            save('whole', i=np.array([(int(b) * 1003 >> 64) - 3 for b in np.choose(*words(5, 2))], 'i4'))
            """);
    answers.check("uniform.f", RANDOM.uniform(FLOAT, 10_007), 0);
    answers.check("uniform.d", RANDOM.uniform(DOUBLE, 10_007), 0);
    answers.check("normal.f", RANDOM.normal(FLOAT, 10_007), 5e-7);
    answers.check("normal.d", RANDOM.normal(DOUBLE, 10_007), 1e-14);
    answers.check("whole.i", RANDOM.integers(-3, 1000, 10_007), 0);
    assertThat(Philox.of(0).bits(1)).isEqualTo(0x9b00dbd8_bc57ac4cL);
  }

  @ParameterizedTest
  @MethodSource("engines")
  void arraysHaveTheSingleNumbersBits(Engine engine) {
    Philox there = RANDOM.on(engine);
    assertThat(doubles(there.uniform(FLOAT, LENGTH))).isEqualTo(each(RANDOM::uniformFloat));
    assertThat(doubles(there.uniform(DOUBLE, LENGTH))).isEqualTo(each(RANDOM::uniformDouble));
    assertThat(doubles(there.normal(FLOAT, LENGTH))).isEqualTo(each(RANDOM::normalFloat));
    assertThat(doubles(there.normal(DOUBLE, LENGTH))).isEqualTo(each(RANDOM::normalDouble));
    NdArray dice = there.integers(1, 7, LENGTH);
    assertThat(doubles(dice)).isEqualTo(each(i -> RANDOM.integer(i, 1, 7)));
    assertThat(dice.engine()).contains(engine);
    assertThat(doubles(there.integers(Integer.MIN_VALUE, Integer.MAX_VALUE, LENGTH)))
        .isEqualTo(each(i -> RANDOM.integer(i, Integer.MIN_VALUE, Integer.MAX_VALUE)));
  }

  @Test
  @Tag("once")
  void aLongArrayHasNoSeams() {
    int n = 300_007;
    assertThat(doubles(RANDOM.uniform(FLOAT, n)))
        .isEqualTo(LongStream.range(0, n).mapToDouble(RANDOM::uniformFloat).toArray());
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aKernelDrawsTheSame(Engine engine) {
    Philox random = RANDOM.on(engine);
    float[] found = new float[LENGTH];
    random
        .integers(0, 1, 0)
        .parallel()
        .forEach(LENGTH, i -> found[i] = random.normalFloat(i) + (float) random.integer(i, 0, 2));
    assertThat(doubles(NdArray.of(found)))
        .isEqualTo(each(i -> RANDOM.normalFloat(i) + (float) RANDOM.integer(i, 0, 2)));
  }

  private static <A> double[] drawn(
      Engine engine, Type<A> type, BiFunction<Philox, Expr<long[]>, Expr<A>> draw) {
    A found = Ops.indices().map(i -> draw.apply(RANDOM, i)).collect().on(engine).apply(LENGTH);
    return doubles(NdArray.of(type, found));
  }

  @ParameterizedTest
  @MethodSource("engines")
  void anOperationDrawsTheSame(Engine engine) {
    assertThat(drawn(engine, FLOAT, Philox::normalFloat)).isEqualTo(each(RANDOM::normalFloat));
    if (engine.equals(Engine.JAVA) || Drivers.device().capabilities().hasDoubles()) {
      assertThat(drawn(engine, DOUBLE, Philox::normalDouble)).isEqualTo(each(RANDOM::normalDouble));
    }
  }

  @Test
  @Tag("once")
  void everyDrawIsAnExpressionAndKeepsAFilter() {
    Engine java = Engine.JAVA;
    assertThat(drawn(java, FLOAT, Philox::uniformFloat)).isEqualTo(each(RANDOM::uniformFloat));
    assertThat(drawn(java, DOUBLE, Philox::uniformDouble)).isEqualTo(each(RANDOM::uniformDouble));
    assertThat(drawn(java, INT, (random, i) -> random.integer(i, -9, 9)))
        .isEqualTo(each(i -> RANDOM.integer(i, -9, 9)));
    assertThat(Ops.indices().map(i -> RANDOM.bits(i.where(i.greaterThan(1)))).collect().apply(4))
        .containsExactly(RANDOM.bits(2), RANDOM.bits(3));
    var two = Ops.indices().map(i -> RANDOM.normalDouble(i).plus(RANDOM.stream(1).normalDouble(i)));
    assertThat(two.collect().apply(1))
        .containsExactly(RANDOM.normalDouble(0) + RANDOM.stream(1).normalDouble(0));
  }

  @Test
  @Tag("once")
  void piecesOfAnyShapeMakeTheWhole() {
    float[] whole = RANDOM.normal(FLOAT, 40).toArray(FLOAT);
    for (int from = 0; from < 9; from++) {
      for (int rows = 0; rows < 6; rows++) {
        NdArray piece = RANDOM.skip(from).normal(FLOAT, rows, 3);
        assertThat(piece.shape()).containsExactly(rows, 3);
        assertThat(piece.toArray(FLOAT))
            .isEqualTo(Arrays.copyOfRange(whole, from, from + 3 * rows));
      }
    }
    assertThat(RANDOM.normal(FLOAT).get().floatValue()).isEqualTo(whole[0]);
  }

  @Test
  @Tag("once")
  void normalsHaveTheirMomentsAndNoTieToOtherDraws() {
    int n = 400_000;
    double error = 4 / Math.sqrt(n);
    double[] x = RANDOM.normal(FLOAT, n + 1).toArray(DOUBLE);
    assertThat(mean(n, i -> x[(int) i])).isCloseTo(0, within(error));
    assertThat(mean(n, i -> Math.pow(x[(int) i], 2))).isCloseTo(1, within(1.5 * error));
    assertThat(mean(n, i -> Math.pow(x[(int) i], 4))).isCloseTo(3, within(10 * error));
    assertThat(mean(n, i -> x[(int) i] * x[(int) i + 1])).isCloseTo(0, within(error));
    assertThat(mean(n, i -> x[(int) i] * RANDOM.uniformFloat(i))).isCloseTo(0, within(error));
    Philox other = RANDOM.stream(6).skip((1L << 34) - 51);
    assertThat(mean(n, i -> x[(int) i] * other.normalFloat(i))).isCloseTo(0, within(error));
  }

  private static double mean(int length, LongToDoubleFunction term) {
    return LongStream.range(0, length).mapToDouble(term).sum() / length;
  }

  @Test
  @Tag("once")
  void badArgumentsAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RANDOM.uniform(INT, 3))
        .withMessageEndingWith("floats or doubles, not int");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RANDOM.integers(4, 4, 3))
        .withMessage("there is no integer from 4 up to 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RANDOM.normal(FLOAT, 2, -1))
        .withMessageContaining("(2, -1)");
    assertThatIllegalArgumentException().isThrownBy(() -> RANDOM.skip(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> RANDOM.skip(Long.MAX_VALUE));
  }
}
