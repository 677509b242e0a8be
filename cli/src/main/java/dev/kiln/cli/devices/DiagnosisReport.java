package dev.kiln.cli.devices;

import dev.kiln.Diagnosis;
import dev.kiln.DriverReport;
import dev.kiln.cli.io.Output;
import java.util.Locale;

/** What {@code kiln doctor} prints. */
public record DiagnosisReport(Diagnosis diagnosis) {
  /** Prints one object. */
  public void printJson(Output out) {
    new Facts()
        .put("drivers", diagnosis.drivers().stream().map(d -> new Facts().putAll(d)).toList())
        .put("problems", diagnosis.problems().stream().map(p -> new Facts().putAll(p)).toList())
        .printJson(out);
  }

  /** Prints each driver and each problem, with its cure. */
  public void printText(Output out) {
    for (DriverReport driver : diagnosis.drivers()) {
      String origin = driver.origin().isEmpty() ? "" : " (from " + driver.origin() + ")";
      line(out, driver.status().name().toLowerCase(Locale.ROOT), driver.library() + origin);
      driver.devices().forEach(device -> line(out, "", "Device: " + device));
      if (!driver.detail().isEmpty()) {
        line(out, "", "State: " + driver.detail());
      }
      if (!driver.cure().isEmpty()) {
        line(out, "", "Cure: " + driver.cure());
      }
    }
    for (Diagnosis.Problem problem : diagnosis.problems()) {
      line(out, "problem", problem.detail());
      line(out, "", "Cure: " + problem.cure());
    }
  }

  private static void line(Output out, String label, String text) {
    out.line("%-8s %s".formatted(label, text));
  }
}
