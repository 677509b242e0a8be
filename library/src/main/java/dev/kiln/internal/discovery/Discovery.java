package dev.kiln.internal.discovery;

import dev.kiln.Device;
import dev.kiln.DriverReport;
import dev.kiln.Platform;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.InstalledDrivers;
import dev.kiln.internal.cl.InstalledDrivers.Library;
import dev.kiln.internal.cl.Loader;
import dev.kiln.internal.cl.Native;
import dev.kiln.internal.cl.SignalGuard;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.ClPlatform;
import dev.kiln.internal.device.DeviceRules;
import dev.kiln.internal.device.DeviceSettings;
import dev.kiln.internal.device.PoclCache;
import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.probe.Outcome;
import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.probe.Triage;
import dev.kiln.internal.probe.Trials;
import dev.kiln.internal.probe.Trials.Doubt;
import java.util.ArrayList;
import java.util.List;

/**
 * One search for devices, with the reasons for what it did not find.
 *
 * <p>Drivers are tried in a child process before any is loaded here. If all are sound, the system's
 * loader opens them. If not, it is left alone and the sound ones are opened directly.
 */
public final class Discovery {
  private final List<ClDevice> devices = new ArrayList<>();
  private final List<ClPlatform> platforms = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final DeviceSettings settings;

  /** Searches. */
  public Discovery(DeviceSettings settings) {
    this.settings = settings;
    String obstacle = settings.obstacle();
    if (obstacle != null) {
      notes.add(obstacle);
    } else {
      search(settings.installed(), DeviceRules.inForce());
    }
  }

  public List<Device> devices() {
    return List.copyOf(devices);
  }

  public List<Platform> platforms() {
    return List.copyOf(platforms);
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  private void search(InstalledDrivers installed, DeviceRules rules) {
    var search = new DeviceSearch(settings.overrides());
    var cache = PoclCache.choose(names(installed.libraries()), settings.environment());
    cache.apply();
    if (cache.problem() != null) {
      notes.add(cache.problem().detail());
    }
    if (installed.areListed()
        && installed.loaderFiles().isEmpty()
        && Loader.open(installed.loaderNames()).isEmpty()) {
      notes.add(noLoader(installed));
    } else if (settings.isOff("KILN_PROBE")) {
      openQuietOnes(names(installed.libraries()));
      SignalGuard.protectAgainst(names(installed.libraries()));
      throughLoader(installed, search);
    } else {
      Triage triage = triage(settings, installed, rules, cache, Doubt.NONE);
      load(installed, triage, search);
      if (triage.isRemembered() && hasUntested(triage.outcome(), search.devices)) {
        triage = triage(settings, installed, rules, cache, Doubt.PASSES);
        dropFailed(triage, search.devices);
      }
      triage.awaitChildren();
      noteTroubles(installed, triage);
      for (ClDevice device : search.devices) {
        if (triage.outcome().has(Word.SPARED, device.name())) {
          device.testBeforeUse(new LateTest(settings, installed, rules, cache, device.name()));
        }
      }
    }
    devices.addAll(search.devices);
    for (ClDevice device : devices) {
      for (ClDevice other : devices) {
        if (other.handle() != device.handle() && other.name().equals(device.name())) {
          device.uniqueName = device.name() + " #" + devices.indexOf(device);
        }
      }
    }
    platforms.addAll(search.platforms);
    notes.addAll(search.notes);
  }

  private void load(InstalledDrivers installed, Triage triage, DeviceSearch search) {
    List<String> sound = names(triage.admitted());
    openQuietOnes(sound);
    if (triage.admitsLoader()) {
      SignalGuard.protectAgainst(installed.areListed() ? sound : installed.loaderNames());
      throughLoader(installed, search);
    } else {
      SignalGuard.protectAgainst(sound);
      for (String library : sound) {
        search.inDriver(library);
      }
    }
  }

  /**
   * Maps libraries while another thread still links the call that {@link SignalGuard} needs. It
   * keeps their order, which decides whose symbols win.
   */
  private static void openQuietOnes(List<String> libraries) {
    Native.bindJdkNatives();
    for (String library : libraries) {
      if (!Quirk.isQuietUntilCalled(library)) {
        return;
      }
      var _ = Loader.library(library);
    }
  }

  private void throughLoader(InstalledDrivers installed, DeviceSearch search) {
    Driver loader = Loader.open(installed.loaderNames()).orElse(null);
    if (loader == null) {
      notes.add(noLoader(installed));
    } else {
      search.throughLoader(loader);
    }
  }

  /** Whether a driver shows a device that it did not have when it was tried. */
  private static boolean hasUntested(Outcome outcome, List<ClDevice> found) {
    for (ClDevice device : found) {
      if (outcome.has(Word.PLATFORM, device.platform().name())
          && !outcome.has(Word.DEVICE, device.name())) {
        return true;
      }
    }
    return false;
  }

  private static void dropFailed(Triage triage, List<ClDevice> found) {
    Outcome outcome = triage.outcome();
    if (outcome.isBad() || !triage.rejections().isEmpty()) {
      found.removeIf(device -> outcome.isBad() || !outcome.has(Word.DEVICE, device.name()));
    }
  }

  private void noteTroubles(InstalledDrivers installed, Triage triage) {
    if (triage.outcome().end() == Word.UNTRIED) {
      notes.add(Doctor.untried(triage.outcome()));
    }
    for (DriverReport driver : DriverReports.of(installed, triage)) {
      if (DriverReports.isFault(driver.status())) {
        notes.add("driver " + driver.library() + " is left out: " + driver.detail());
      }
    }
  }

  static Triage triage(
      DeviceSettings settings,
      InstalledDrivers installed,
      DeviceRules rules,
      PoclCache cache,
      Trials.Doubt doubt) {
    return new Triage(
        new Trials(
            installed,
            settings.environment(),
            ProbeMain.class,
            rules.encode(),
            settings.probeLimit(),
            cache.circumstances(),
            doubt));
  }

  static String noLoader(InstalledDrivers installed) {
    return "no OpenCL loader was found (looked for "
        + String.join(", ", installed.loaderNames())
        + ")";
  }

  static List<String> names(List<Library> libraries) {
    List<String> names = new ArrayList<>();
    for (Library library : libraries) {
      names.add(library.name());
    }
    return names;
  }
}
