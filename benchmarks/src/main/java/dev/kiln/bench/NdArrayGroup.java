package dev.kiln.bench;

import dev.kiln.Device;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Arrays with shapes, beside NumPy, and on NVIDIA's GPUs beside the libraries for those. */
final class NdArrayGroup {
  private NdArrayGroup() {}

  static void run(Run run) throws IOException {
    try (var race = new NumPyRace(run)) {
      var cases = new CaseList(run);
      List<Device> gpus = run.devices().stream().filter(ProcessPeer::hasCuda).toList();
      for (Device gpu : gpus) {
        cases.add("axes, keys and random numbers", () -> GpuArrayCases.run(run, gpu));
        cases.add("matmul and fft", () -> GpuProductAndFftCases.run(run, gpu));
      }
      if (gpus.size() < race.engines().size()) {
        new AxisCases(race, cases).add();
        new ProductAndFftCases(race, cases).add();
        new KeyCases(race, cases).add();
      }
      cases.runWithin(Duration.ofDays(1));
    }
  }
}
