package dev.kiln.array;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.DeviceType;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UniqueAndSearchTest {
  private static Answers answers;

  @BeforeAll
  static void askNumPy(@TempDir Path folder) throws Exception {
    answers =
        Answers.of(
            folder,
            """
            def case(name, x, sought):
                values, counts = np.unique(x, return_counts=True)
                line = np.sort(x, None)
                save(name, x=x, values=values, counts=counts, line=line, sought=sought,
                     left=line.searchsorted(sought), right=line.searchsorted(sought, 'right'))
            odd = np.array([np.nan, -np.nan, 0.0, -0.0, np.inf, -np.inf, 0.1, 0.3, 5e-324])
            x = np.concatenate([rng.normal(size=1000).round(1), odd])
            for type in 'f2', 'f4', 'f8':
                case(type, x.astype(type), x[::-1].astype(type))
            case('mixed', x.astype('f4'), x)
            case('rising', np.sort(x), np.arange(-4, 5))
            case('late', np.append(np.arange(300), 7), x)
            case('u1', rng.integers(0, 256, (13, 7), 'u1'), np.arange(-6, 294).reshape(3, 100))
            ends = np.array([-2**63, 2**63 - 1, 0, -1, -2**63, 2**63 - 2])
            case('i8', ends, ends)
            case('u8', ends.astype('u8'), ends.astype('u8'))
            case('same', np.full(5, 3), np.arange(5))
            case('one', np.array(2.5), np.array(2.5))
            case('empty', np.zeros((0, 3), 'i4'), np.arange(2))
            """);
  }

  private static void check(String name, Engine engine) {
    NdArray x = answers.get(name + ".x").on(engine);
    answers.check(name + ".values", x.unique(), 0);
    UniqueCounts counted = x.transpose().uniqueCounts();
    answers.check(name + ".values", counted.values(), 0);
    answers.check(name + ".counts", counted.counts(), 0);
    NdArray line = answers.get(name + ".line").on(engine);
    answers.check(name + ".left", line.searchSorted(answers.get(name + ".sought")), 0);
    answers.check(name + ".right", line.searchSortedRight(answers.get(name + ".sought")), 0);
  }

  @ParameterizedTest
  @Tag("once")
  @ValueSource(
      strings = {
        "f2", "f4", "f8", "mixed", "rising", "late", "u1", "i8", "u8", "same", "one", "empty"
      })
  void theJvmAgreesWithNumPy(String name) {
    check(name, Engine.JAVA);
  }

  @ParameterizedTest
  @ValueSource(strings = {"f4", "empty"})
  void aDeviceAgreesWithNumPy(String name) {
    check(name, Drivers.device());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rising", "late"})
  void aGpusPlanFindsTheSameValues(String name) {
    Engine gpu =
        Drivers.isSimulator()
            ? Drivers.device()
            : Drivers.altered(Drivers.device(), Map.of("type", DeviceType.GPU));
    answers.check(name + ".values", answers.get(name + ".x").on(gpu).unique(), 0);
  }

  @Test
  @Tag("once")
  void aSearchNeedsOneAxis() {
    var table = NdArray.zeros(Type.INT, 2, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.searchSorted(table))
        .withMessageEndingWith("(2, 3)");
  }
}
