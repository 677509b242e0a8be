package dev.kiln.cli;

import dev.kiln.Devices;
import dev.kiln.cli.devices.DiagnosisReport;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Try each OpenCL driver, and say how to cure what is amiss.")
final class DoctorCommand implements Subcommand {
  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run(Session session) {
    DiagnosisReport report;
    try {
      report = new DiagnosisReport(Devices.diagnose());
    } catch (IllegalArgumentException badSetting) {
      throw CommandFailure.badInput(CommandFailure.reason(badSetting));
    }
    if (json) {
      report.printJson(session.out());
    } else {
      report.printText(session.out());
    }
  }
}
