package dev.kiln.select;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.Launch;
import dev.kiln.Type;

/** Turns points about the origin in many small steps, whose sum gives the answer to check. */
final class RotationTrial extends ArrayTrial {
  static final int TURNS = 64;
  private static final int OPERATIONS_PER_POINT = 6 * TURNS;
  private static final double ANGLE = 0.01;
  private static final float COS = (float) Math.cos(ANGLE);
  private static final float SIN = (float) Math.sin(ANGLE);

  /** Far above the rounding errors, and far below the effect of one turn too few. */
  private static final double TOLERANCE = 5e-4;

  private final float[] starts = new float[length];
  private final float[] ends = new float[length];

  RotationTrial(Engine engine, long operations) {
    super(engine, operations / OPERATIONS_PER_POINT, 128);
    for (int i = 0; i < length; i++) {
      starts[i] = 1 + (i % 101) / 101f;
    }
  }

  @Override
  Runnable setUp(Context context) {
    Buffer<float[]> in = context.allocateUninitialized(Type.FLOAT, length);
    Buffer<float[]> out = context.allocate(Type.FLOAT, length);
    Launch launch = overAll(kernel(context, "rotate_points").bind(in, out, length, COS, SIN));
    return () -> {
      in.write(starts);
      launch.run();
      out.read(ends);
    };
  }

  @Override
  void computeInJava(int from, int to) {
    for (int i = from; i < to; i++) {
      float x = starts[i];
      float y = 0;
      for (int turn = 0; turn < TURNS; turn++) {
        float next = COS * x - SIN * y;
        y = SIN * x + COS * y;
        x = next;
      }
      ends[i] = x;
    }
  }

  @Override
  public boolean isRight() {
    double factor = Math.cos(TURNS * ANGLE);
    boolean right = true;
    for (int i = 0; i < length; i++) {
      right &= Math.abs(ends[i] - starts[i] * factor) < TOLERANCE;
      starts[i] = -starts[i]; // So that this output does not pass for a later run's.
    }
    return right;
  }
}
