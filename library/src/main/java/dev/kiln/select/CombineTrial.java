package dev.kiln.select;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.Launch;
import dev.kiln.Type;

/** Combines two arrays into a third, so that nearly all of the time goes into moving them. */
final class CombineTrial extends ArrayTrial {
  private final int[] first = new int[length];
  private final int[] second = new int[length];
  private final int[] combined = new int[length];

  CombineTrial(Engine engine, long bytes) {
    super(engine, bytes / (3 * Integer.BYTES), 1 << 15);
    for (int i = 0; i < length; i++) {
      first[i] = i;
      second[i] = 7 - (i >> 1);
    }
  }

  @Override
  Runnable setUp(Context context) {
    Buffer<int[]> a = context.allocateUninitialized(Type.INT, length);
    Buffer<int[]> b = context.allocateUninitialized(Type.INT, length);
    Buffer<int[]> out = context.allocate(Type.INT, length);
    Launch launch = overAll(kernel(context, "combine").bind(a, b, out, length));
    return () -> {
      a.write(first);
      b.write(second);
      launch.run();
      out.read(combined);
    };
  }

  @Override
  void computeInJava(int from, int to) {
    for (int i = from; i < to; i++) {
      combined[i] = 3 * first[i] + second[i];
    }
  }

  @Override
  public boolean isRight() {
    boolean right = true;
    for (int i = 0; i < length; i++) {
      right &= combined[i] == 3 * first[i] + second[i];
      first[i]++; // So that this output does not pass for a later run's.
    }
    return right;
  }
}
