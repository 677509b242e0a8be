package dev.kiln.array.random;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Neighbouring {@link PhiloxBlock}s, made together on the JVM. The JIT uses vector instructions
 * only in a short loop, so each round is a loop of its own over blocks that stay in the cache.
 *
 * <p>A pair has its earlier word in the high half here, which is where a product leaves it.
 */
final class PhiloxStrip {
  static final int LENGTH = 512;

  private static final long WORD = 0xFFFFFFFFL;

  /** Calls {@link #round}. Were it final, the JIT would inline that, and often lose its vectors. */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle apart;

  static {
    Class<?> array = long[].class;
    var type = MethodType.methodType(void.class, array, array, array, long.class, long.class);
    try {
      apart = MethodHandles.lookup().findStatic(PhiloxStrip.class, "round", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private final long[] firsts;
  private final long[] seconds;
  private final long[] pairs;
  private final int[] words;

  /** The JIT has a quick multiplication of words, but not by a constant or by a static array. */
  private final long[] multipliers;

  PhiloxStrip(int length) {
    firsts = new long[length];
    seconds = new long[length];
    pairs = new long[2 * length];
    words = new int[4 * length];
    multipliers = new long[length];
    Arrays.fill(multipliers, PhiloxBlock.MULTIPLIER_0 << 32 | PhiloxBlock.MULTIPLIER_1);
  }

  /** Makes the blocks from a position on. */
  void draw(Draws draws, int distribution, long position) {
    for (int i = 0; i < firsts.length; i++) {
      firsts[i] = turned(position + i);
    }
    Arrays.fill(seconds, (long) draws.stream() << 32 | distribution);
    for (int round = 0; round < PhiloxBlock.ROUNDS; round++) {
      long key0 = draws.seed() + (long) round * PhiloxBlock.KEY_STEP_0;
      long key1 = (draws.seed() >>> 32) + (long) round * PhiloxBlock.KEY_STEP_1;
      try {
        apart.invokeExact(firsts, seconds, multipliers, key0 << 32, key1 << 32);
      } catch (RuntimeException | Error e) {
        throw e;
      } catch (Throwable e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
  }

  @SuppressWarnings("unused") // It is called through a handle.
  private static void round(
      long[] firsts, long[] seconds, long[] multipliers, long key0, long key1) {
    for (int i = 0; i < firsts.length; i++) {
      long first = firsts[i];
      long second = seconds[i];
      long both = multipliers[i];
      firsts[i] = ((second >>> 32) * (both & WORD)) ^ ((first << 32) ^ key0);
      seconds[i] = ((first >>> 32) * (both >>> 32)) ^ ((second << 32) ^ key1);
    }
  }

  /** All words in their order, until the next call. */
  int[] words() {
    boolean isLowFirst = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
    for (int i = 0; i < firsts.length; i++) {
      pairs[2 * i] = isLowFirst ? first(i) : firsts[i];
      pairs[2 * i + 1] = isLowFirst ? second(i) : seconds[i];
    }
    MemorySegment.copy(
        MemorySegment.ofArray(pairs), ValueLayout.JAVA_INT, 0, words, 0, words.length);
    return words;
  }

  long first(int block) {
    return turned(firsts[block]);
  }

  long second(int block) {
    return turned(seconds[block]);
  }

  private static long turned(long pair) {
    return Long.rotateLeft(pair, 32);
  }
}
