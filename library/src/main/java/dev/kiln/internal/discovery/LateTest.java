package dev.kiln.internal.discovery;

import dev.kiln.DriverReport;
import dev.kiln.internal.cl.InstalledDrivers;
import dev.kiln.internal.device.DeviceRules;
import dev.kiln.internal.device.DeviceSettings;
import dev.kiln.internal.device.PoclCache;
import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.probe.Triage;
import dev.kiln.internal.probe.Trials.Doubt;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The self-test of a device that was spared it beside a GPU, which gives what is wrong with it. The
 * verdicts are stored, so later processes do not load a driver that fails here.
 */
record LateTest(
    DeviceSettings settings,
    InstalledDrivers installed,
    DeviceRules rules,
    PoclCache cache,
    String device)
    implements Supplier<Optional<String>> {

  @Override
  public Optional<String> get() {
    Triage triage = Discovery.triage(settings, installed, rules, cache, Doubt.SPARING);
    triage.awaitChildren();
    // Drivers that fail only together have all been loaded here.
    boolean clash = triage.rejections().values().stream().anyMatch(it -> !it.rivals().isEmpty());
    boolean passed =
        triage.outcome().end() == Word.PASSED && triage.outcome().has(Word.DEVICE, device);
    // Where no child can be started, all drivers are used untried.
    if (!clash && (passed || triage.outcome().end() == Word.UNTRIED)) {
      return Optional.empty();
    }
    var reason = new StringBuilder("unsafe to use");
    for (DriverReport driver : DriverReports.of(installed, triage)) {
      if (DriverReports.isFault(driver.status())) {
        reason.append("; driver ").append(driver.library()).append(": ").append(driver.detail());
      }
    }
    return Optional.of(reason.toString());
  }
}
