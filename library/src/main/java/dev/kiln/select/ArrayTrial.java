package dev.kiln.select;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Kernel;
import dev.kiln.Launch;
import dev.kiln.internal.threads.Crew;
import dev.kiln.source.Source;
import org.jspecify.annotations.Nullable;

/** A job that computes each element of an array, with a kernel or on Java's cores. */
abstract class ArrayTrial implements Workload.Trial {
  private static final int GROUP = 64;

  final int length;
  private final Engine engine;
  private final int partLength;
  private @Nullable Context context;
  private @Nullable Runnable onDevice;

  /** Java gives a core at least {@code partLength} elements, for which waking it pays. */
  ArrayTrial(Engine engine, long length, int partLength) {
    this.engine = engine;
    this.length = Math.toIntExact(Math.max(1, length));
    this.partLength = partLength;
  }

  /** Allocates and binds, and returns what uploads, launches and downloads. */
  abstract Runnable setUp(Context context);

  abstract void computeInJava(int from, int to);

  static Kernel kernel(Context context, String name) {
    Source source = Source.resource(ArrayTrial.class, "workloads.cl");
    return context.build(source.define("TURNS", RotationTrial.TURNS)).kernel(name);
  }

  /** Whole groups, so that an odd length does not force groups of one. */
  final Launch overAll(Launch launch) {
    return launch.over((long) Math.ceilDiv(length, GROUP) * GROUP);
  }

  // The first run is not timed, and setting up there leaves a failure's leftovers to close.
  @Override
  public final void run() {
    if (engine instanceof Device device) {
      if (onDevice == null) {
        context = Context.open(device);
        onDevice = setUp(context);
      }
      onDevice.run();
    } else if (length < 2 * partLength) {
      computeInJava(0, length);
    } else {
      Crew.run(
          Math.ceilDiv(length, partLength),
          part -> computeInJava(part * partLength, Math.min(length, (part + 1) * partLength)));
    }
  }

  @Override
  public final void close() {
    if (context != null) {
      context.close();
    }
  }
}
