package dev.kiln.imaging;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Batcher's sorting network: a fixed list of pairs to put in order, whatever the values. It
 * recurses so that a translation writes out every pair. A device then keeps the values in
 * registers, and drops the steps that its result does not need.
 */
final class Network {
  /** Moves the lesser of two values to the first position. */
  interface Exchange {
    void apply(int low, int high);
  }

  private final int count;
  private final Exchange exchange;

  private Network(int count, Exchange exchange) {
    this.count = count;
    this.exchange = exchange;
  }

  /** Sorts so many values. The positions up to the next power of two count as infinite. */
  static void sort(int count, Exchange exchange) {
    new Network(count, exchange).sort(0, powerOfTwo(count));
  }

  /** In steps that a translation works out. */
  private static int powerOfTwo(int least) {
    return least <= 1 ? 1 : 2 * powerOfTwo((least + 1) / 2);
  }

  /** The pairs, one after another, on which some positions of the sorted values depend. */
  static int[] pairsFor(int count, int... positions) {
    List<int[]> all = new ArrayList<>();
    sort(count, (low, high) -> all.add(new int[] {low, high}));
    var needed = new BitSet();
    Arrays.stream(positions).forEach(needed::set);
    var kept = new ArrayDeque<int[]>();
    for (int[] pair : all.reversed()) {
      if (needed.get(pair[0]) || needed.get(pair[1])) {
        needed.set(pair[0]);
        needed.set(pair[1]);
        kept.addFirst(pair);
      }
    }
    return kept.stream().flatMapToInt(Arrays::stream).toArray();
  }

  private void sort(int first, int size) {
    if (size > 1 && first + 1 < count) {
      sort(first, size / 2);
      sort(first + size / 2, size / 2);
      if (first + size / 2 < count) {
        merge(first, size, 1);
      }
    }
  }

  /** Merges the sorted halves of the values that lie a gap apart. */
  private void merge(int first, int size, int gap) {
    if (2 * gap < size) {
      merge(first, size, 2 * gap);
      merge(first + gap, size, 2 * gap);
      pairs(first + gap, size / (2 * gap) - 1, gap);
    } else {
      pairs(first, 1, gap);
    }
  }

  private void pairs(int first, int number, int gap) {
    if (first + gap >= count) {
      return;
    }
    if (number == 1) {
      exchange.apply(first, first + gap);
    } else {
      pairs(first, number / 2, gap);
      pairs(first + number / 2 * 2 * gap, number - number / 2, gap);
    }
  }
}
