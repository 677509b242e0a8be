package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Capabilities.FloatFeature;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Judges PoCL's device with single capabilities changed. */
@Tag("once")
class ConformanceTest {
  private static final Version V1_1 = new Version(1, 1);
  private static final Version V1_2 = new Version(1, 2);
  private static final Version V3_0 = new Version(3, 0);
  private static final Device ROOMY =
      Drivers.altered(
          Drivers.of("pocl").getFirst(),
          Map.of("globalMemory", 16L << 30, "maxAllocation", 4L << 30));

  private static Conformance judge(Map<String, Object> changes) {
    return Conformance.of(Drivers.altered(ROOMY, changes).capabilities());
  }

  @Test
  void aSoundDeviceMeetsItsClaim() {
    assertThat(judge(Map.of()))
        .isEqualTo(
            new Conformance(V3_0, Optional.of(V3_0), Optional.empty(), List.of(), List.of()));
    assertThat(judge(Map.of("version", new Version(3, 1))).overclaims()).isFalse();
  }

  @Test
  void aShortfallGivesTheValueAndTheLimit() {
    Conformance judged = judge(Map.of("printfBuffer", OptionalLong.of(1024)));

    assertThat(judged.meets()).contains(V1_1);
    assertThat(judged.next()).contains(V1_2);
    assertThat(judged.unmetForNext())
        .containsExactly("printf buffer in bytes: 1024, but 1048576 is the least");
    assertThat(judged.overclaims()).isTrue();
    assertThat(judge(Map.of("localMemory", 16L << 10)).meets()).contains(new Version(1, 0));
    assertThat(judge(Map.of("localMemory", 1L << 10)).meets()).isEmpty();
  }

  @Test
  void anHonestOldDeviceDoesNotOverclaim() {
    Conformance judged = judge(Map.of("version", V1_2));

    assertThat(judged.overclaims()).isFalse();
    assertThat(judged.next()).contains(V3_0);
    assertThat(judged.unmetForNext()).containsExactly("the driver reports OpenCL 1.2");
  }

  @Test
  void laterVersionsRelaxTheAllocationRule() {
    assertThat(judge(Map.of("maxAllocation", 1L << 30)).meets()).contains(V3_0);
    assertThat(judge(Map.of("maxAllocation", 1L << 30, "version", V1_2)).meets()).isEmpty();
  }

  @Test
  void version2NeedsWhatVersion3MadeOptional() {
    Conformance judged = judge(Map.of("version", new Version(2, 1), "svm", Set.of()));

    assertThat(judged.meets()).contains(V1_2);
    assertThat(judged.next()).contains(new Version(2, 0));
    assertThat(judged.unmetForNext()).contains("there is no shared virtual memory");
    assertThat(judged.unmetForClaimed()).anyMatch(rule -> rule.startsWith("sub-groups"));
  }

  @Test
  void optionalFeaturesHaveMinimumsWhereTheyAreOffered() {
    assertThat(judge(Map.of("doubleConfig", Set.of())).overclaims()).isFalse();
    assertThat(judge(Map.of("doubleConfig", Set.of(FloatFeature.DENORMALS))).unmetForClaimed())
        .hasSize(3)
        .contains("doubles lack FUSED_MULTIPLY_ADD");
    assertThat(
            judge(Map.of("embeddedProfile", true, "languageFeatures", Map.of())).unmetForClaimed())
        .containsExactly("there are doubles but no 64-bit integers");
    assertThat(judge(Map.of("atomics", Set.of())).unmetForClaimed())
        .containsExactly("atomics lack ORDER_RELAXED", "atomics lack SCOPE_WORK_GROUP");
  }

  @Test
  void embeddedAndCustomDevicesHaveLowerMinimums() {
    assertThat(judge(Map.of("compilerAvailable", false)).meets()).isEmpty();
    assertThat(
            judge(Map.of("embeddedProfile", true, "localMemory", 1024L, "compilerAvailable", false))
                .meets())
        .contains(V3_0);
    assertThat(judge(Map.of("type", DeviceType.CUSTOM, "localMemory", 0L)).meets()).contains(V3_0);
  }

  @Test
  void moreOfAnythingNeverLowersTheVersion() {
    var random = new Random(4);
    List<String> limits = List.of("localMemory", "maxAllocation", "maxParameterSize");
    for (int i = 0; i < 200; i++) {
      String limit = limits.get(random.nextInt(limits.size()));
      long value = 1L << random.nextInt(33);
      var none = new Version(0, 0);
      assertThat(judge(Map.of(limit, 2 * value)).meets().orElse(none))
          .isGreaterThanOrEqualTo(judge(Map.of(limit, value)).meets().orElse(none));
    }
  }
}
