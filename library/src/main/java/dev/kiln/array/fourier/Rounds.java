package dev.kiln.array.fourier;

import dev.kiln.array.floating.Precision;
import dev.kiln.array.fourier.Points.Spaced;
import java.util.function.IntConsumer;

/**
 * Transforms lines on a device. The radix is a constant of the kernel, so all but the loops over
 * tasks is written out.
 *
 * <p>In each <em>round</em>, a task takes a few points through one or two stages in its registers.
 * The first round reads the array itself, the last writes it, and only between them do the points
 * wait in fast memory. Neighbouring tasks have neighbouring points in the first round, and
 * neighbouring frequencies in the others, so they always touch the array side by side.
 *
 * @param isOnGpu whether a round has two stages, and the first round's blocks start an odd number
 *     of points apart, which puts them in different banks. A CPU has too few registers, and no
 *     banks
 */
record Rounds(Radix radix, Precision precision, boolean isOnGpu) {
  /** Those who share the tasks of some lines, and wait for each other after a round. */
  interface Crew {
    /** Runs so many tasks for each line. */
    void run(boolean isFirst, int tasks, Task task);
  }

  /** A part of a round. */
  interface Task {
    /** Takes the line both in the array and in fast memory. */
    void run(int number, Points line, Points fast);
  }

  /** A line's room in fast memory. */
  int room() {
    return slotOf(radix.length());
  }

  void run(Crew crew) {
    runFrom(radix.length(), crew);
    int rest = radix.rest();
    int blocks = radix.length() / rest;
    if (rest > 1) {
      crew.run(
          false,
          blocks * (rest / 2 + 1),
          (task, line, fast) ->
              radix.transformRest(
                  new Spaced(fast, slotOf(radix.startOf(task % blocks, rest)), 1),
                  new Spaced(line, task % blocks, blocks),
                  task / blocks,
                  Points.zeros(precision, 2)));
    }
  }

  /** The rounds from the one that cuts blocks of a length. */
  private void runFrom(int block, Crew crew) {
    int blocks = radix.length() / block;
    int first = Radix.partsOf(block);
    int second = secondParts(block);
    int part = block / first / second;
    crew.run(
        blocks == 1,
        blocks * part,
        (task, line, fast) -> {
          int frequency = task % blocks;
          int place = task / blocks;
          var waiting =
              new Spaced(fast, slotOf(radix.startOf(frequency, block)) + place, slotOf(part));
          Points from = blocks == 1 ? new Spaced(line, place, part) : waiting;
          var held = new Points.Held(new Complex[first * second]);
          var early = new Butterflies(from, held, radix.turns(), second * part, second);
          repeat(second, i -> early.run(first, i, place + i * part));
          repeat(
              first,
              k -> {
                Points to =
                    part == 1
                        ? new Spaced(line, frequency + k * blocks, first * blocks)
                        : new Spaced(waiting, k * second, 1);
                new Butterflies(new Spaced(held, k * second, 1), to, radix.turns(), part, 1)
                    .run(second, 0, place);
              });
        });
    if (part > radix.rest()) {
      runFrom(part, crew);
    }
  }

  private int secondParts(int block) {
    return isOnGpu ? Radix.partsOf(block / Radix.partsOf(block)) : 1;
  }

  private int slotOf(int point) {
    int length = radix.length();
    int part = length / Radix.partsOf(length) / secondParts(length);
    return isOnGpu && part % 2 == 0 ? point + point / part : point;
  }

  /** Written out, since points stay in registers only if each index to them is a constant. */
  private static void repeat(int times, IntConsumer action) {
    if (times > 1) {
      repeat(times - 1, action);
    }
    action.accept(times - 1);
  }
}
