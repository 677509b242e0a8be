package dev.kiln.array.product;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.DeviceLostException;
import dev.kiln.OpenClException;
import dev.kiln.Scalar;
import dev.kiln.array.memory.Home;
import dev.kiln.array.memory.View;
import dev.kiln.array.product.TileKernel.Chunks;
import dev.kiln.array.product.TileKernel.Extent;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tries a kernel once on each device. One with assembly rests on how a driver and a generation of
 * GPUs lay numbers out, which OpenCL does not promise.
 */
final class TileTrial {
  /** Each side has a whole tile and a part of one, and the depth goes round all the slabs. */
  private static final int ROWS = 150;

  private static final int COLUMNS = 136;
  private static final int DEPTH = 168;

  /** With whole numbers up to this, even a half holds every sum exactly. */
  private static final int GREATEST = 3;

  private static final Map<List<?>, Boolean> VERDICTS = new ConcurrentHashMap<>();

  private TileTrial() {}

  static boolean passes(TileKernel kernel, Context context) {
    List<?> key = List.of(kernel, context.device());
    Boolean verdict = VERDICTS.get(key);
    if (verdict == null) {
      verdict = judge(kernel, context);
      VERDICTS.put(key, verdict);
    }
    return verdict;
  }

  private static boolean judge(TileKernel kernel, Context context) {
    String fault = "it did not give the right sums";
    try {
      if (multipliesRightly(kernel, context)) {
        return true;
      }
    } catch (DeviceLostException lost) {
      throw lost;
    } catch (OpenClException | IllegalArgumentException refusal) {
      fault = refusal.toString();
    }
    String notice =
        "%s cannot use %s for matrix products, and takes a slower way: %s"
            .formatted(context.device(), kernel, fault);
    System.getLogger("dev.kiln").log(System.Logger.Level.WARNING, notice);
    return false;
  }

  private static boolean multipliesRightly(TileKernel kernel, Context context) {
    var random = new SplittableRandom(DEPTH);
    int[] a = random.ints(ROWS * DEPTH, -GREATEST, GREATEST + 1).toArray();
    int[] b = random.ints(DEPTH * COLUMNS, -GREATEST, GREATEST + 1).toArray();
    int[] sums = new int[ROWS * COLUMNS];
    for (int i = 0; i < sums.length; i++) {
      for (int k = 0; k < DEPTH; k++) {
        sums[i] += a[i / COLUMNS * DEPTH + k] * b[k * COLUMNS + i % COLUMNS];
      }
    }
    Scalar type = kernel.type();
    int perChunk = TileKernel.CHUNK_BYTES / type.bytes();
    MemorySegment found = as(kernel.result(), new int[sums.length]);
    try (Buffer<?> left = context.copyOf(View.typeOf(type), as(type, a));
        Buffer<?> right = context.copyOf(View.typeOf(type), as(type, b));
        Buffer<?> to = context.copyOf(View.typeOf(kernel.result()), found)) {
      var _ =
          kernel.run(
              new Chunks(left, 0, 0, DEPTH / perChunk),
              new Chunks(right, 0, 0, COLUMNS / perChunk),
              to,
              new Extent(1, ROWS, COLUMNS, DEPTH, DEPTH));
      to.read(found);
    }
    return found.mismatch(as(kernel.result(), sums)) < 0;
  }

  private static MemorySegment as(Scalar type, int[] numbers) {
    MemorySegment memory = Home.ANY.allocate(type, numbers.length).memory();
    for (int i = 0; i < numbers.length; i++) {
      type.put(memory, (long) i * type.bytes(), type.bits(numbers[i]));
    }
    return memory;
  }
}
