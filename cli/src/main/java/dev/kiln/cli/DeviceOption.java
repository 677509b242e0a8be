package dev.kiln.cli;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.cli.image.Placing;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import dev.kiln.cli.options.Options;
import dev.kiln.select.Selector;
import dev.kiln.select.Workloads;
import dev.kiln.vision.FrameFormat;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code --device} option. */
final class DeviceOption {
  private static final String AUTO = "auto";

  private final @Nullable String spec;

  DeviceOption(Options options) {
    spec =
        options.text(
            "--device",
            "D",
            "auto, java, cpu, gpu, accelerator, an index, or part of a name."
                + " Default: KILN_DEVICE, or else auto.");
  }

  /**
   * Resolves the choice for a run of frames. A named engine is checked now; {@code auto} waits for
   * their size, and says how to get a driver if it falls to Java for want of one.
   */
  Function<FrameFormat, Engine> forFrames(Session session) {
    if (!isAuto(session)) {
      Engine named = resolve(origin(), choice(session));
      return _ -> named;
    }
    List<Device> devices = discover();
    if (Devices.preferred().isEmpty()) {
      session.note(
          "running on Java, since there is no OpenCL device"
              + (devices.isEmpty() ? "" : " to use"));
      for (Device device : devices) {
        Selector.standard().objection(device).ifPresent(why -> session.note(device + " " + why));
      }
      explainAbsence(session);
    }
    Selector camera = selector(session).forWorkload(Workloads.CAMERA);
    return frame -> camera.size((long) frame.width() * frame.height()).engine(AUTO);
  }

  /** Resolves the choice for a chain of steps. A named engine is checked now. */
  Placing forPictures(Session session) {
    if (!isAuto(session)) {
      return Placing.on(resolve(origin(), choice(session)));
    }
    return Placing.onceLarge(() -> {
      discover();
      // A CPU driver has the JVM's cores, and would first have to build each kernel.
      boolean hasMore =
          Devices.preferred().stream().anyMatch(one -> one.capabilities().type() != DeviceType.CPU);
      return hasMore ? selector(session).engine(AUTO) : Engine.JAVA;
    });
  }

  /** Resolves the choice for a job that only OpenCL can do: {@code auto} is its best device. */
  Device openCl(Session session) {
    if (isAuto(session)) {
      discover();
      try {
        return selector(session).best();
      } catch (NoSuchElementException e) {
        throw CommandFailure.jobFailed(CommandFailure.reason(e));
      }
    }
    if (resolve(origin(), choice(session)) instanceof Device device) {
      return device;
    }
    throw CommandFailure.badInput(
        origin() + " is " + choice(session) + ", but this command needs an OpenCL device");
  }

  private boolean isAuto(Session session) {
    return choice(session).strip().equalsIgnoreCase(AUTO);
  }

  private String origin() {
    return spec != null ? "--device" : "KILN_DEVICE";
  }

  private String choice(Session session) {
    String inherited = session.environment().getOrDefault("KILN_DEVICE", "");
    return spec != null ? spec : inherited.isBlank() ? AUTO : inherited;
  }

  /** Resolves {@code choice}, blaming the option or variable {@code origin} if nothing matches. */
  static Engine resolve(String origin, String choice) {
    if (!choice.strip().equalsIgnoreCase("java")) {
      discover();
    }
    try {
      return Selector.standard().engine(choice);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.badInput(origin, e);
    }
  }

  /** The devices. A setting that cannot be read is the user's to correct. */
  static List<Device> discover() {
    try {
      return Devices.all();
    } catch (IllegalArgumentException badSetting) {
      throw CommandFailure.badInput(CommandFailure.reason(badSetting));
    }
  }

  /** The standard selector, which explains its pause to a person who is watching. */
  static Selector selector(Session session) {
    return session.errIsTerminal()
        ? Selector.standard().onMeasuring(engine -> session.note("measuring " + engine.name()))
        : Selector.standard();
  }

  /** Says why devices are missing, and how to get one. */
  static void explainAbsence(Session session) {
    Devices.notes().forEach(session::note);
    if (Devices.all().isEmpty()
        && !"off".equalsIgnoreCase(session.environment().get("KILN_OPENCL"))) {
      session.note(Devices.advice() + " kiln doctor tells more.");
    }
  }
}
