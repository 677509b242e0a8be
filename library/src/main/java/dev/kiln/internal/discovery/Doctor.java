package dev.kiln.internal.discovery;

import dev.kiln.Diagnosis;
import dev.kiln.Diagnosis.Problem;
import dev.kiln.DriverReport;
import dev.kiln.DriverReport.Status;
import dev.kiln.internal.cl.InstalledDrivers;
import dev.kiln.internal.cl.Loader;
import dev.kiln.internal.device.DeviceRules;
import dev.kiln.internal.device.DeviceSettings;
import dev.kiln.internal.device.PoclCache;
import dev.kiln.internal.probe.Outcome;
import dev.kiln.internal.probe.Triage;
import dev.kiln.internal.probe.Trials;
import java.util.ArrayList;
import java.util.List;

/** Tries every driver afresh, and says what is amiss and how to cure it. */
public final class Doctor {
  private Doctor() {}

  public static Diagnosis diagnose(DeviceSettings settings, DeviceRules rules) {
    List<Problem> problems = new ArrayList<>();
    if (settings.isOff("KILN_OPENCL")) {
      problems.add(new Problem("KILN_OPENCL is off, so no driver is loaded", "Unset it."));
      return new Diagnosis(List.of(), List.copyOf(problems));
    }
    boolean denied = DeviceSettings.nativeAccessIsDenied();
    if (!DeviceSettings.HAS_NATIVE_ACCESS_FLAG) {
      problems.add(
          new Problem(
              denied
                  ? "native access is denied, so no driver can be used"
                  : "native access is not enabled, so Java warns, and a later version will refuse",
              "Start Java with " + DeviceSettings.nativeAccessFlag() + "."));
    }
    InstalledDrivers installed = settings.installed();
    if (installed.areListed()
        && installed.loaderFiles().isEmpty()
        && (denied || Loader.open(installed.loaderNames()).isEmpty())) {
      problems.add(
          new Problem(
              Discovery.noLoader(installed),
              "Install it: sudo apt install ocl-icd-libopencl1 (Debian, Ubuntu) or sudo dnf install"
                  + " ocl-icd (Fedora). KILN_OPENCL_LOADER, if set, must be its path."));
    }
    var cache = PoclCache.choose(Discovery.names(installed.libraries()), settings.environment());
    if (cache.problem() != null) {
      problems.add(cache.problem());
    }
    Triage triage = Discovery.triage(settings, installed, rules, cache, Trials.Doubt.ALL);
    List<DriverReport> drivers = withClashes(DriverReports.of(installed, triage), triage);
    triage.awaitChildren();
    if (triage.outcome().end() == Outcome.Word.UNTRIED) {
      problems.add(
          new Problem(
              untried(triage.outcome()),
              "Use a Java runtime that has bin/java, and let it start processes."));
    } else if (drivers.stream().noneMatch(driver -> driver.status() == Status.OK)) {
      problems.add(new Problem("no driver has a working device", advice()));
    }
    if (settings.isOff("KILN_PROBE")) {
      problems.add(new Problem("KILN_PROBE is off, so broken drivers are loaded too", "Unset it."));
    }
    return new Diagnosis(List.copyOf(drivers), List.copyOf(problems));
  }

  /** A driver can also lose its devices quietly, to libraries that another driver has loaded. */
  private static List<DriverReport> withClashes(List<DriverReport> drivers, Triage triage) {
    List<String> idle =
        drivers.stream()
            .filter(d -> d.status() == Status.EMPTY || d.status() == Status.MISSING)
            .map(DriverReport::library)
            .toList();
    List<String> clashing = triage.withDevicesAlone(idle);
    return drivers.stream()
        .map(d -> clashing.contains(d.library()) ? DriverReports.clashing(d, "the others") : d)
        .toList();
  }

  static String untried(Outcome outcome) {
    return "drivers are loaded untried, since no child process can be started: " + outcome.detail();
  }

  public static String advice() {
    String os = System.getProperty("os.name");
    if (os.startsWith("Windows")) {
      return "Install the current driver from your GPU's vendor, or Intel's CPU Runtime for OpenCL.";
    }
    if (os.startsWith("Mac")) {
      return "macOS includes OpenCL; in a virtual machine, try: brew install pocl";
    }
    return "Install your GPU vendor's driver, or PoCL for the CPU: sudo apt install pocl-opencl-icd"
        + " (Debian, Ubuntu) or sudo dnf install pocl (Fedora).";
  }
}
