package dev.kiln.array.fourier;

/**
 * One trip of a transform through memory, on one kind of engine.
 *
 * <p>A transform's length is a product of radices, and each gets a pass, as in Stockham's
 * algorithm. A pass cuts the array into lines of that many points. It loads a line, turns the
 * points by what the earlier passes require, transforms them in fast memory, and stores them in
 * their final order. So a length that fits in fast memory needs one pass, and a million two or
 * three.
 */
sealed interface RadixPass permits JvmPass, LanePass, GroupPass {
  /** For a transform of some length, whose points lie so many elements apart. */
  int greatestRadix(int length, long inner);

  void run(PassLines lines, Radix radix);
}
