package dev.kiln.array;

import static dev.kiln.array.Statistic.ARG_MAX;
import static dev.kiln.array.Statistic.COUNT;
import static dev.kiln.array.Statistic.MEAN;
import static dev.kiln.array.Statistic.MIN;
import static dev.kiln.array.Statistic.SUM;
import static dev.kiln.array.Statistic.VARIANCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.DeviceType;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupingTest {
  /** It gets a GPU's plan, with many short parts. */
  private static final Engine AS_GPU =
      Drivers.isSimulator()
          ? Drivers.device()
          : Drivers.altered(Drivers.device(), Map.of("type", DeviceType.GPU));

  /** With no doubles, the JVM stands in, and maps the device's buffers. */
  private static final boolean IS_SLOW =
      Drivers.isSimulator() || !Drivers.device().capabilities().hasDoubles();

  private static Answers answers;

  @BeforeAll
  static void askNumPy(@TempDir Path folder) throws Exception {
    answers =
        Answers.of(
            folder,
            """
            def case(name, keys, values, groups):
                kind = values.dtype.kind
                wide = {'f': 'f8', 'i': 'i8', 'u': 'u8'}[kind]
                ends = (np.inf, -np.inf) if kind == 'f' else (np.iinfo(values.dtype).max, np.iinfo(values.dtype).min)
                k = keys.ravel()
                v = values.reshape(k.shape + values.shape[keys.ndim:])
                def full(value, type): return np.full((groups,) + v.shape[1:], value, type)
                r = dict(COUNT=full(0, 'i8'), SUM=full(0, wide), MEAN=full(np.nan, 'f8'), VARIANCE=full(np.nan, 'f8'),
                         MIN=full(ends[0], v.dtype), MAX=full(ends[1], v.dtype), ARG_MIN=full(-1, 'i8'), ARG_MAX=full(-1, 'i8'))
                sums, least = v.astype(wide), v.copy()
                order = np.argsort(k, kind='stable')
                for at in np.split(order, np.flatnonzero(np.diff(k[order])) + 1) if len(k) else []:
                    x, real = v[at], v[at].astype('f8')
                    sums[at], least[at] = x.cumsum(0, wide), np.minimum.accumulate(x)
                    found = len(at), sums[at[-1]], real.mean(0), real.var(0), x.min(0), x.max(0), at[x.argmin(0)], at[x.argmax(0)]
                    for array, value in zip(r.values(), found): array[k[at[0]]] = value
                save(name, keys=keys, values=values, sums=sums.reshape(values.shape), least=least.reshape(values.shape), **r)
            def keys(groups, *shape, type='i4'): return rng.integers(0, groups, shape).astype(type)
            def floats(*shape): return rng.normal(size=shape).round(1).astype('f4') + 0
            n = %d
            case('few', keys(5, n), floats(n), 7)
            # Half of the rows have one key, so that it spans many parts.
            skewed = np.where(keys(2, n), 700, keys(n // 40, n) * 8).astype('i4')
            holed = np.where(keys(300, n), floats(n), np.float32('nan'))
            case('many', skewed, np.where(skewed == 700, floats(n), holed), max(701, n // 5))
            case('sorted', np.sort(skewed), floats(n), max(701, n // 5))
            # Many keys have their sums in shared digits: of all magnitudes, and of runs that pass the greatest float.
            wild = np.append(keys(300, n // 2), np.sort(keys(300, n // 2)))
            sizes = (floats(len(wild)) * 2.0 ** (wild - 160 + keys(30, len(wild))).clip(-149, 125)).astype('f4')
            sizes[wild == 299] = np.finfo('f4').max
            wild[:5], sizes[:5] = [150, 151, 152, 153, 153], [np.inf, -np.inf, np.nan, np.inf, -np.inf]
            case('wild', wild, sizes, 301)
            case('counted', wild.astype('i8'), keys(2**31, len(wild)) - 2**30, 301)
            case('rows', keys(4, 1009), floats(1009, 3, 2), 4)
            case('picture', keys(9, 31, 37, type='u1'), keys(256, 31, 37, type='u1'), 10)
            case('longs', keys(3, 101, type='i8'), rng.integers(-2**63, 2**63, 101), 4)
            case('unsigned', keys(3, 101, type='u8'), rng.integers(0, 2**64, 101, 'u8'), 4)
            case('ints', keys(3, 101, type='u4'), keys(2**31, 101) | np.int32(-2**31), 4)
            case('halves', keys(3, 101, type='i2'), floats(101).astype('f2'), 4)
            case('ends', np.array([0, 0, 1, 2, 2]), np.array([np.inf, 1, -np.inf, np.inf, -np.inf]), 3)
            case('empty', keys(1, 0), floats(0), 3)
            case('nothing', keys(1, 0), floats(0), 0)
            case('thin', keys(2, 5), floats(5, 0), 2)
            """
                .formatted(IS_SLOW ? 1009 : 40_009));
  }

  private static Grouping grouped(String name, Engine engine) {
    int groups = (int) answers.get(name + ".SUM").shape(0);
    return answers.get(name + ".values").on(engine).groupBy(answers.get(name + ".keys"), groups);
  }

  private static void checkTogether(String name, Engine engine, Statistic... wanted) {
    List<NdArray> found = grouped(name, engine).reduceAll(wanted);
    for (int i = 0; i < wanted.length; i++) {
      answers.check(name + "." + wanted[i], found.get(i), 1e-11);
    }
    answers.check(name + ".sums", grouped(name, engine).scan(SUM), 1e-11);
  }

  @ParameterizedTest
  @Tag("once")
  @ValueSource(
      strings = {
        "few",
        "many",
        "sorted",
        "rows",
        "picture",
        "longs",
        "unsigned",
        "ints",
        "halves",
        "ends",
        "empty",
        "nothing",
        "thin"
      })
  void theJvmAgreesWithNumPy(String name) {
    checkTogether(name, Engine.JAVA, Statistic.values());
    for (Statistic alone : Statistic.values()) {
      answers.check(name + "." + alone, grouped(name, Engine.JAVA).reduce(alone), 1e-11);
    }
    answers.check(name + ".least", grouped(name, Engine.JAVA).scan(MIN), 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"few", "many", "sorted", "rows", "empty"})
  void aGpusPlanAgreesWithNumPy(String name) {
    checkTogether(name, AS_GPU, VARIANCE, ARG_MAX);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wild", "counted"})
  void aGpusSharedSumsAgreeWithNumPyAndRepeat(String name) {
    List<NdArray> found = grouped(name, AS_GPU).reduceAll(SUM, COUNT, MEAN);
    answers.check(name + ".SUM", found.get(0), 1e-11);
    answers.check(name + ".COUNT", found.get(1), 0);
    answers.check(name + ".MEAN", found.get(2), 1e-11);
    double[] sums = found.getFirst().toArray(Type.DOUBLE);
    double[] right = answers.get(name + ".SUM").toArray(Type.DOUBLE);
    for (int key = 40; key < 150; key++) { // These sums are tiny, but their terms are no denormals.
      assertThat(sums[key]).isCloseTo(right[key], within(Math.abs(right[key]) * 1e-11));
    }
    assertThat(grouped(name, AS_GPU).reduceAll(SUM, COUNT, MEAN).getFirst().toArray(Type.DOUBLE))
        .isEqualTo(sums);
  }

  static List<Engine> engines() {
    return List.of(Engine.JAVA, AS_GPU);
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aKeyOutsideTheGroupsIsNamed(Engine engine) {
    var values = NdArray.of(new float[] {1, 2, 3}).on(engine);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.sumBy(NdArray.of(new int[] {0, 2, 1}), 2))
        .withMessage("the key 2 at 1 is outside 2 groups");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.sumBy(NdArray.of(new int[] {0, 0, -1}), 2))
        .withMessage("the key -1 at 2 is outside 2 groups");
    int[] many = new int[20_000];
    many[77] = 500;
    var ones = NdArray.of(new float[many.length]).on(engine);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ones.sumBy(NdArray.of(many), 500))
        .withMessage("the key 500 at 77 is outside 500 groups");
  }

  @Test
  @Tag("once")
  void sumsRepeatBitForBitAndAVarianceSurvivesAnOffset() {
    int n = 300_007;
    double[] values = Philox.of(1).normal(Type.DOUBLE, n).toArray(Type.DOUBLE);
    NdArray keys = Philox.of(1).integers(0, 3, n);
    Grouping grouped = NdArray.of(values).groupBy(keys, 3);
    double[] sums = grouped.reduce(SUM).toArray(Type.DOUBLE);
    for (int again = 0; again < 5; again++) {
      assertThat(grouped.reduce(SUM).toArray(Type.DOUBLE)).isEqualTo(sums);
    }
    double[] variances = grouped.reduce(VARIANCE).toArray(Type.DOUBLE);
    for (int i = 0; i < n; i++) {
      values[i] += 1e9;
    }
    assertThat(grouped.reduce(VARIANCE).toArray(Type.DOUBLE))
        .containsExactly(variances, within(1e-6));
  }

  @Test
  @Tag("once")
  void viewsAreReadInTheirOwnOrder() {
    var values = NdArray.of(new int[] {1, 2, 3, 4, 5, 6}, 2, 3).transpose();
    var keys = NdArray.of(new int[] {0, 9, 1, 9, 1}).slice(0, -1, Long.MIN_VALUE, -2);
    assertThat(values.sumBy(keys, 2).toArray(Type.LONG)).containsExactly(3, 6, 3, 9);
  }

  @Test
  @Tag("once")
  void badArgumentsAreNamed() {
    var values = NdArray.zeros(Type.FLOAT, 3, 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.sumBy(NdArray.zeros(Type.INT, 2), 1))
        .withMessageContainingAll("(3, 2)", "(2,)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.sumBy(values, 1))
        .withMessageStartingWith("keys must be integers, not float");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.sumBy(NdArray.zeros(Type.INT, 3), -1))
        .withMessageContaining("negative");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values.asComplex().sumBy(NdArray.zeros(Type.INT, 3), 1))
        .withMessageContaining("real numbers");
  }
}
