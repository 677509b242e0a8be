package dev.kiln.bench;

import dev.kiln.Device;
import java.util.List;

/** A {@link SmallProgram} from the start of its JVM to the end, with no flag to speed that up. */
final class StartGroup {
  private StartGroup() {}

  static void run(Run run) throws Exception {
    try (var scratch = new WorkFolder()) {
      for (Device device : run.devices()) {
        for (boolean cold : List.of(false, true)) {
          double[] millis =
              run.race(
                  scratch.process(cold, Run.java(SmallProgram.class, "Kiln", device.name())),
                  scratch.process(cold, Run.java(SmallProgram.class, "JOCL", device.name())));
          String name = "small program, whole process, " + (cold ? "cold" : "warm");
          double target = Run.isGpu(device) ? (cold ? 0.5 : 1.1) : (cold ? 0.7 : 0.8);
          run.report(name, device.name(), "JOCL", millis[0], millis[1], target);
        }
      }
    }
  }
}
