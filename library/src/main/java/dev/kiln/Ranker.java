package dev.kiln;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Orders engines for work that names none. Measuring needs the layers that ask for an order, so
 * {@code dev.kiln.select} provides this as a service; applications use its {@code Selector}.
 */
public interface Ranker {
  /** For kernels of unknown kind: the devices, fastest first, and then Java. */
  List<Engine> forKernels();

  /** For camera frames of this many pixels: the devices and Java, fastest first. */
  List<Engine> forFrames(long pixels);

  /** The measuring one; or, in a repackaged jar that has lost it, one that goes by device type. */
  static Ranker installed() {
    for (Ranker ranker : ServiceLoader.load(Ranker.class, Ranker.class.getClassLoader())) {
      return ranker;
    }
    return new Ranker() {
      @Override
      public List<Engine> forKernels() {
        List<Engine> engines = new ArrayList<>(Devices.preferred());
        engines.add(Engine.JAVA);
        return engines;
      }

      @Override
      public List<Engine> forFrames(long pixels) {
        return forKernels();
      }
    };
  }
}
