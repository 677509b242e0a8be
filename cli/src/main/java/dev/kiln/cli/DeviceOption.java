package dev.kiln.cli;

import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import dev.kiln.select.Selector;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --device} option, as a picocli mixin. */
final class DeviceOption {
  private static final String AUTO = "auto";

  @Option(
      names = "--device",
      paramLabel = "D",
      description =
          "auto, java, cpu, gpu, accelerator, an index, or part of a name."
              + " Default: KILN_DEVICE, or else auto.")
  @Nullable String spec;

  /** Resolves the choice. If it falls to Java for want of a driver, says how to get one. */
  Engine engine(Session session) {
    String choice = choice(session);
    Engine engine = resolve(spec != null ? "--device" : "KILN_DEVICE", choice);
    if (choice.equalsIgnoreCase(AUTO) && Devices.preferred().isEmpty()) {
      session.note("running on Java, since there is no OpenCL device");
      for (String note : Devices.notes()) {
        session.note(note);
      }
      if (!"off".equalsIgnoreCase(session.environment().get("KILN_OPENCL"))) {
        session.note(Devices.advice());
      }
    }
    return engine;
  }

  /** Resolves the choice for a job that only OpenCL can do: {@code auto} is its best device. */
  Device openCl(Session session) {
    String choice = choice(session);
    if (choice.strip().equalsIgnoreCase(AUTO)) {
      try {
        return Selector.standard().best();
      } catch (NoSuchElementException e) {
        throw CommandFailure.jobFailed(CommandFailure.reason(e));
      }
    }
    String origin = spec != null ? "--device" : "KILN_DEVICE";
    if (resolve(origin, choice) instanceof Device device) {
      return device;
    }
    throw CommandFailure.badInput(
        origin + " is " + choice + ", but this command needs an OpenCL device");
  }

  private String choice(Session session) {
    String inherited = session.environment().getOrDefault("KILN_DEVICE", "");
    return spec != null ? spec : inherited.isBlank() ? AUTO : inherited;
  }

  /** Resolves {@code choice}, blaming the option or variable {@code origin} if nothing matches. */
  static Engine resolve(String origin, String choice) {
    try {
      return Selector.standard().engine(choice);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.badInput(origin, e);
    }
  }
}
