package dev.kiln.array.keys;

/**
 * Some rows of one column, which go to one layer's tallies. For kernels.
 *
 * @param layer the tally of key 0
 */
record Stretch(TallyPlan plan, int column, int columns, long layer, long from, long to) {
  long tally(long row) {
    long key = plan.keys().whole(row);
    checkKey(key, plan.position(row), plan.groups());
    return layer + key * plan.keyStride();
  }

  /** Where a row's value is. */
  long element(long row) {
    return plan.position(row) * columns + column;
  }

  static void checkKey(long key, long position, int groups) {
    if (key < 0 || key >= groups) {
      refuse(key, position, groups);
    }
  }

  private static void refuse(long key, long position, int groups) {
    throw new IllegalArgumentException(
        "the key " + key + " at " + position + " is outside " + groups + " groups");
  }
}
