package dev.kiln.array.fourier;

import dev.kiln.parallel.code.Pinned;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A length that is transformed in fast memory. Stages of {@link Butterflies} cut it down to blocks
 * as long as its rest, which are transformed by the definition.
 *
 * @param rest what is left of it after the factors 2, 3 and 5
 * @param turns first the powers of the rest's root of unity. Then, for each stage, entry k p + j
 *     has the factor for place j of part k, where parts have the length p
 */
record Radix(int length, int rest, Points turns) {
  /** A rest costs that many products for each point. Past this, Bluestein's way is cheaper. */
  private static final int GREATEST_REST = 61;

  static Radix of(int length, Fourier fourier) {
    int rest = restOf(length);
    return new Radix(length, rest, fourier.table(length, entry -> turn(entry, length, rest)));
  }

  private static Complex turn(int entry, int length, int rest) {
    for (int block = length; block > rest; block /= partsOf(block)) {
      int part = block / partsOf(block);
      if (entry >= part) {
        return Roots.exactly((long) (entry / part) * (entry % part), block);
      }
    }
    return Roots.exactly(entry, rest);
  }

  /** The same, with its lengths as constants of a kernel. */
  Radix pinned() {
    return new Radix(Pinned.of(length), Pinned.of(rest), turns);
  }

  /** The parts to cut a block into, which is 1 for a rest. */
  static int partsOf(int block) {
    return block % 4 == 0 ? 4 : block % 2 == 0 ? 2 : block % 3 == 0 ? 3 : block % 5 == 0 ? 5 : 1;
  }

  /** Where the block of a length starts whose lowest frequency this is. */
  int startOf(int frequency, int blockLength) {
    return startWithin(length, frequency, blockLength);
  }

  private static int startWithin(int whole, int frequency, int blockLength) {
    int parts = partsOf(whole);
    return whole == blockLength
        ? 0
        : frequency % parts * (whole / parts)
            + startWithin(whole / parts, frequency / parts, blockLength);
  }

  /**
   * Gives a rest's frequency k, from 0 to half its length, and the opposite one.
   *
   * @param sums has room for two points
   */
  void transformRest(Points from, Points to, int k, Points sums) {
    sums.set(0, from.get(0));
    sums.set(1, from.get(0).zero());
    // A rest is odd, and points equally far from its two ends have conjugate roots.
    for (int i = 1; i <= rest / 2; i++) {
      Complex root = turns.get(i * k % rest);
      Complex early = from.get(i);
      Complex late = from.get(rest - i);
      sums.set(0, sums.get(0).plus(early.plus(late).times(root.re())));
      sums.set(1, sums.get(1).plus(late.minus(early).times(root.im())));
    }
    to.set(k, sums.get(0).plus(sums.get(1).timesMinusI()));
    if (k > 0) {
      to.set(rest - k, sums.get(0).minus(sums.get(1).timesMinusI()));
    }
  }

  /** Few and even lengths up to a limit, whose product is n. None, if a prime in n is too great. */
  static int[] factors(int n, int limit) {
    List<Integer> primes = new ArrayList<>();
    int left = n;
    for (int prime = 2; prime <= GREATEST_REST; prime++) {
      for (; left % prime == 0; left /= prime) {
        primes.addFirst(prime);
      }
    }
    if (left > 1) {
      return new int[0];
    }
    for (int count = 1; ; count++) {
      int[] factors = new int[count];
      Arrays.fill(factors, 1);
      for (int prime : primes) {
        factors[0] *= prime;
        Arrays.sort(factors);
      }
      if (Arrays.stream(factors).allMatch(f -> f <= limit && restOf(f) <= GREATEST_REST)) {
        return factors;
      }
    }
  }

  private static int restOf(int length) {
    int rest = length;
    while (partsOf(rest) > 1) {
      rest /= partsOf(rest);
    }
    return rest;
  }
}
