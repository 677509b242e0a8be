import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Launch;
import dev.kiln.Local;
import dev.kiln.Program;
import dev.kiln.Type;
import dev.kiln.select.Selector;
import dev.kiln.source.Source;
import java.util.Locale;
import java.util.Random;

/**
 * A cloud of stars that falls together under its own gravity. The stars stay on the device, the
 * launches are bound once, and the host waits only when it reports. The total energy should hold
 * while the cloud shrinks.
 *
 * <pre>java --enable-native-access=ALL-UNNAMED -cp kiln.jar NBody.java [STARS [STEPS]]</pre>
 */
final class NBody {
  private static final float TIME_STEP = 0.005f;
  private static final int STEPS_PER_REPORT = 50;

  /** Added to each squared distance, so that close passes stay finite. */
  private static final float SOFTENING = 0.01f;

  private static final Source KERNELS =
      Source.of(
              """
              // A star is x, y, z and its mass. Each work-group loads a tile of them at a time into
              // local memory. The range is rounded up, and the spare work-items only help to load.
              kernel void kick(int count, float dt, global const float4* stars,
                               global float4* velocities, local float4* tile) {
                int me = get_global_id(0), slot = get_local_id(0), size = get_local_size(0);
                float3 here = stars[min(me, count - 1)].xyz, pull = 0;
                for (int first = 0; first < count; first += size) {
                  tile[slot] = first + slot < count ? stars[first + slot] : (float4)(0);
                  barrier(CLK_LOCAL_MEM_FENCE);
                  for (int i = 0; i < size; i++) {
                    float3 way = tile[i].xyz - here;
                    float nearness = rsqrt(dot(way, way) + SOFTENING);
                    pull += way * (tile[i].w * nearness * nearness * nearness);
                  }
                  barrier(CLK_LOCAL_MEM_FENCE);
                }
                if (me < count) velocities[me] += (float4)(dt * pull, 0);
              }

              kernel void drift(float dt, global float4* stars, global const float4* velocities) {
                stars[get_global_id(0)] += dt * velocities[get_global_id(0)];
              }
              """)
          .define("SOFTENING", SOFTENING);

  public static void main(String[] args) {
    int count = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 200;

    try (var context = Context.open(Selector.standard().best())) {
      Buffer<float[]> stars = context.copyOf(Type.FLOAT4, cloud(count));
      Buffer<float[]> velocities = context.allocate(Type.FLOAT4, count);

      Program program = context.build(KERNELS);
      long group = Math.min(64, program.kernel("kick").maxWorkGroupSize());
      Launch kick =
          program
              .kernel("kick")
              .bind(count, TIME_STEP, stars, velocities, new Local(Type.FLOAT4, group))
              .over(Math.ceilDiv(count, group) * group)
              .local(group);
      Launch halfDrift = program.kernel("drift").bind(TIME_STEP / 2, stars, velocities).over(count);

      report(0, stars.toArray(), velocities.toArray());
      for (int step = 1; step <= steps; step++) {
        halfDrift.run(); // The leapfrog method, under which the energy does not wander off.
        kick.run();
        halfDrift.run();
        if (step % STEPS_PER_REPORT == 0 || step == steps) {
          report(step, stars.toArray(), velocities.toArray());
        }
      }
    }
  }

  /** Stars at rest, spread evenly through a ball of radius 1 and mass 1. */
  private static float[] cloud(int count) {
    var random = new Random(1);
    float[] stars = new float[4 * count];
    for (int i = 0; i < stars.length; i += 4) {
      do {
        for (int axis = 0; axis < 3; axis++) {
          stars[i + axis] = random.nextFloat(-1, 1);
        }
      } while (square(stars[i], stars[i + 1], stars[i + 2]) > 1);
      stars[i + 3] = 1f / count;
    }
    return stars;
  }

  private static void report(int step, float[] s, float[] v) {
    double energy = 0;
    double spread = 0;
    for (int i = 0; i < s.length; i += 4) {
      spread += s[i + 3] * square(s[i], s[i + 1], s[i + 2]);
      energy += s[i + 3] * square(v[i], v[i + 1], v[i + 2]) / 2;
      for (int j = 0; j < i; j += 4) {
        double apart = square(s[i] - s[j], s[i + 1] - s[j + 1], s[i + 2] - s[j + 2]);
        energy -= s[i + 3] * s[j + 3] / Math.sqrt(apart + SOFTENING);
      }
    }
    System.out.printf(
        Locale.ROOT, "step %d: radius %.4f, energy %.5f%n", step, Math.sqrt(spread), energy);
  }

  private static double square(double x, double y, double z) {
    return x * x + y * y + z * z;
  }
}
