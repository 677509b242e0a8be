package dev.kiln.bench;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Launch;
import dev.kiln.Type;
import dev.kiln.select.Workload;
import dev.kiln.source.Source;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A kernel of {@code jobs.cl} with its form in Java, from one array on the heap to another.
 *
 * @param parts how many pieces Java's cores share; 1 for a job too small to share
 */
record ArrayJob(String kernel, int length, int parts, JavaForm java) implements Workload {
  /** Fills a range of the output. */
  interface JavaForm {
    void fill(float[] in, float[] out, int from, int to);
  }

  @Override
  public String name() {
    return kernel + " of " + length;
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public boolean runsOnJava() {
    return true;
  }

  @Override
  public Trial prepare(Engine engine, long size) {
    float[] in = new float[length];
    var random = new SplittableRandom(7);
    for (int i = 0; i < length; i++) {
      in[i] = random.nextFloat();
    }
    float[] out = new float[length];
    if (!(engine instanceof Device device)) {
      return trial(in, out, () -> inJava(in, out), () -> {});
    }
    Context context = Context.open(device);
    Buffer<float[]> from = context.allocate(Type.FLOAT, length);
    Buffer<float[]> to = context.allocate(Type.FLOAT, length);
    Launch launch =
        context
            .build(Source.resource(ArrayJob.class, "jobs.cl"))
            .kernel(kernel)
            .bind(from, to, length)
            .over(length);
    Runnable onDevice =
        () -> {
          from.write(in);
          launch.run();
          to.read(out);
        };
    return trial(in, out, onDevice, context::close);
  }

  private void inJava(float[] in, float[] out) {
    int piece = length / parts;
    if (parts == 1) {
      java.fill(in, out, 0, length);
    } else {
      IntStream.range(0, parts)
          .parallel()
          .forEach(p -> java.fill(in, out, p * piece, (p + 1) * piece));
    }
  }

  private Trial trial(float[] in, float[] out, Runnable work, Runnable end) {
    return new Trial() {
      @Override
      public void run() {
        work.run();
      }

      // Rounding moves a few points on the edge of the Mandelbrot set.
      @Override
      public boolean isRight() {
        float[] expected = new float[length];
        inJava(in, expected);
        int far = 0;
        for (int i = 0; i < length; i++) {
          far += Math.abs(out[i] - expected[i]) <= 1e-3 * Math.abs(expected[i]) ? 0 : 1;
        }
        return far <= length / 200;
      }

      @Override
      public void close() {
        end.run();
      }
    };
  }

  static void gain(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = 1.5f * in[i] + 2;
    }
  }

  static void smooth(float[] in, float[] out, int from, int to) {
    int last = in.length - 1;
    for (int i = from; i < to; i++) {
      out[i] = 0.25f * in[Math.max(i - 1, 0)] + 0.5f * in[i] + 0.25f * in[Math.min(i + 1, last)];
    }
  }

  static void polynomial(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      float sum = 0;
      for (int k = 1; k <= 16; k++) {
        sum = sum * in[i] + k;
      }
      out[i] = sum;
    }
  }

  static void softplus(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = (float) (Math.log(1 + Math.exp(in[i])) * Math.sqrt(1 + in[i]));
    }
  }

  static void mandelbrot(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      int row = i / 512;
      float cx = (i % 512) / 256f - 1.5f;
      float cy = row / 256f - 1;
      float x = 0;
      float y = 0;
      int turns = 0;
      for (; turns < 100 && x * x + y * y < 4; turns++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
      }
      out[i] = turns;
    }
  }

  static void potential(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      float sum = 0;
      for (float other : in) {
        sum += 1 / (float) Math.sqrt((in[i] - other) * (in[i] - other) + 0.01f);
      }
      out[i] = sum;
    }
  }

  static void squareMatrix(float[] in, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      float sum = 0;
      for (int k = 0; k < 384; k++) {
        sum += in[i / 384 * 384 + k] * in[k * 384 + i % 384];
      }
      out[i] = sum;
    }
  }
}
