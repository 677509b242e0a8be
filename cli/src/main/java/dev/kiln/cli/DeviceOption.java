package dev.kiln.cli;

import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import dev.kiln.select.Selector;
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
    String inherited = session.environment().getOrDefault("KILN_DEVICE", "");
    String choice = spec != null ? spec : inherited.isBlank() ? AUTO : inherited;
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

  /** Resolves {@code choice}, blaming the option or variable {@code origin} if nothing matches. */
  static Engine resolve(String origin, String choice) {
    try {
      return Selector.standard().engine(choice);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.badInput(origin, e);
    }
  }
}
