package dev.kiln.bench;

import dev.kiln.Device;
import java.time.Duration;

/** The steps of {@code kiln-imaging}, beside SciPy and ImageJ, or on a GPU beside CuPy. */
final class ImagingGroup {
  private ImagingGroup() {}

  static void run(Run run) throws Exception {
    if (!run.includesJava() && run.devices().stream().allMatch(Run::isGpu)) {
      try (var race = new NumPyRace(run, "CuPy")) {
        for (Device gpu : run.devices()) {
          GpuImagingCases.run(race, gpu);
        }
      }
      return;
    }
    try (var race = new NumPyRace(run, "SciPy")) {
      var cases = new CaseList(run);
      new FilterCases(race, cases).add();
      new ObjectCases(race, cases).add();
      cases.add("kiln image", () -> ImageCommandCases.run(run));
      cases.runWithin(Duration.ofDays(1));
    }
  }
}
