package dev.kiln.array.fourier;

import dev.kiln.Device;
import dev.kiln.array.floating.Precision;
import dev.kiln.array.memory.Home;
import dev.kiln.parallel.Group;
import dev.kiln.parallel.Parallel;
import dev.kiln.parallel.code.Pinned;

/**
 * A pass on a GPU, where each group has some lines in its shared memory.
 *
 * @param points how many fit there, apart from padding
 */
record GroupPass(Parallel parallel, Precision precision, int points) implements RadixPass {
  private static final int MOST_BYTES = 32 << 10;
  private static final int MOST_ITEMS = 256;
  private static final int WARP = 32;
  private static final int POINTS_EACH = 16;

  /** A group takes this many lines at least where they lie side by side, to use whole sectors. */
  private static final int SIDE_BY_SIDE = 8;

  static GroupPass in(Home home, Precision precision) {
    long bytes =
        home.engine() instanceof Device device
            ? Math.min(MOST_BYTES, Long.highestOneBit(device.capabilities().localMemory() * 3 / 4))
            : MOST_BYTES;
    return new GroupPass(home.parallel(), precision, (int) bytes / (2 * precision.bytes()));
  }

  @Override
  public int greatestRadix(int length, long inner) {
    return inner == 1 && length <= points ? points : points / SIDE_BY_SIDE;
  }

  @Override
  public void run(PassLines lines, Radix radix) {
    Precision precision = this.precision;
    int room = new Rounds(radix, precision, true).room() | 1;
    int held = Integer.highestOneBit(Math.clamp(points * 9L / 8 / room, 1, MOST_ITEMS));
    int unit = Math.max(held, WARP);
    int items = Math.ceilDiv(held * radix.length(), POINTS_EACH * unit) * unit;
    parallel.forEachGroup(
        Math.toIntExact(Math.ceilDiv(lines.count(), held)),
        Math.min(items, MOST_ITEMS),
        group -> {
          Points shared =
              precision == Precision.FLOAT
                  ? new Points.OfWords(new long[held * room])
                  : Points.zeros(precision, held * room);
          new Rounds(radix.pinned(), precision, true)
              .run(new Team(group, lines, shared, Pinned.of(held), Pinned.of(room)));
        });
  }

  /** A group that holds so many lines, each with an odd amount of room. */
  private record Team(Group group, PassLines lines, Points shared, int held, int room)
      implements Rounds.Crew {
    @Override
    public void run(boolean isFirst, int tasks, Rounds.Task task) {
      boolean isAlongLines = (isFirst ? lines.read() : lines.write()).isOne();
      long first = (long) group.index() * held;
      group.forEach(item -> {
        if (isAlongLines) {
          for (int i = item; i < held * tasks; i += group.size()) {
            if (first + i / tasks < lines.count()) {
              task.run(i % tasks, lines.get(first + i / tasks), fast(i / tasks));
            }
          }
        } else if (first + item % held < lines.count()) {
          Points line = lines.get(first + item % held);
          for (int i = item / held; i < tasks; i += group.size() / held) {
            task.run(i, line, fast(item % held));
          }
        }
      });
    }

    private Points fast(int line) {
      return new Points.Spaced(shared, line * room, 1);
    }
  }
}
