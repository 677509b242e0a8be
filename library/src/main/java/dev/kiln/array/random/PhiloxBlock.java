package dev.kiln.array.random;

/**
 * The 128 bits that Philox4x32-10 gives for a counter and a key (Salmon, Moraes, Dror and Shaw,
 * "Parallel random numbers: as easy as 1, 2, 3", 2011). The code has no branch: see {@link
 * LiftedDraw}.
 *
 * @param first words 0 and 1, with the earlier word in the low half, as in all pairs here
 * @param second words 2 and 3
 */
public record PhiloxBlock(long first, long second) {
  static final int ROUNDS = 10;
  static final long MULTIPLIER_0 = 0xD2511F53L;
  static final long MULTIPLIER_1 = 0xCD9E8D57L;
  static final int KEY_STEP_0 = 0x9E3779B9;
  static final int KEY_STEP_1 = 0xBB67AE85;
  private static final long WORD = 0xFFFFFFFFL;

  /** The block for a counter whose words are those of {@code position}, and then the next two. */
  public static PhiloxBlock of(long key, long position, int word2, int word3) {
    // Only the low halves count. Words stay in longs, where vector units multiply them.
    long a = position;
    long b = position >>> 32;
    long c = word2;
    long d = word3;
    long key0 = key;
    long key1 = key >>> 32;
    // Two rounds a turn, since the translator writes out no loop of ten.
    for (int turn = 0; turn < ROUNDS / 2; turn++) {
      long left = (a & WORD) * MULTIPLIER_0;
      long right = (c & WORD) * MULTIPLIER_1;
      a = (right >>> 32) ^ (b ^ key0);
      c = (left >>> 32) ^ (d ^ key1);
      d = (a & WORD) * MULTIPLIER_0;
      b = (c & WORD) * MULTIPLIER_1;
      a = (b >>> 32) ^ (right ^ (key0 + KEY_STEP_0));
      c = (d >>> 32) ^ (left ^ (key1 + KEY_STEP_1));
      key0 += 2L * KEY_STEP_0;
      key1 += 2L * KEY_STEP_1;
    }
    return new PhiloxBlock((a & WORD) | b << 32, (c & WORD) | d << 32);
  }

  /** The pair that the lowest bit of the index names. */
  public long pair(long index) {
    return first ^ ((first ^ second) & -(index & 1));
  }

  /** The word that the two lowest bits of the index name. */
  public int word(long index) {
    return (int) (pair(index >> 1) >>> ((int) index << 5));
  }
}
