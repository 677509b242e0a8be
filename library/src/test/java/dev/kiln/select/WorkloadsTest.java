package dev.kiln.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Drivers;
import dev.kiln.Engine;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadsTest {
  @ParameterizedTest
  @MethodSource("dev.kiln.select.Workloads#all")
  void isRightOnTheDeviceAndOnJava(Workload workload) {
    for (Engine engine : List.of(Drivers.device(), Engine.JAVA)) {
      for (long size : Drivers.isSimulator() ? List.of(1L) : List.of(1L, 1_000_000L)) {
        try (Workload.Trial trial = workload.prepare(engine, workload.sizeClass(size))) {
          for (int round = 0; round < 2; round++) {
            trial.run();
            assertThat(trial.isRight()).as("%s at %d", engine, size).isTrue();
          }
          if (trial instanceof ArrayTrial) {
            assertThat(trial.isRight()).as("without another run").isFalse();
          }
        }
      }
    }
  }
}
