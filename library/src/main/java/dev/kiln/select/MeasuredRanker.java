package dev.kiln.select;

import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.Ranker;
import java.util.ArrayList;
import java.util.List;

/** The service through which pipelines follow the measured ranking. Use {@link Selector}. */
public final class MeasuredRanker implements Ranker {
  /** For the service loader. */
  public MeasuredRanker() {}

  @Override
  public List<Engine> forKernels() {
    return order(Selector.standard());
  }

  @Override
  public List<Engine> forFrames(long pixels) {
    return order(Selector.standard().forWorkload(Workloads.CAMERA).size(pixels));
  }

  /** A device without a compiler cannot be measured, but may have a stage's built-in kernel. */
  private static List<Engine> order(Selector selector) {
    List<Engine> engines = new ArrayList<>(selector.order(Devices.preferred(), selector.withJava));
    for (Device device : Devices.preferred()) {
      if (!device.capabilities().compilerAvailable()) {
        engines.add(device);
      }
    }
    if (!engines.contains(Engine.JAVA)) {
      engines.add(Engine.JAVA);
    }
    return engines;
  }
}
