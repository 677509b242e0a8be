package dev.kiln.ops.device;

import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.ops.tree.Pass;
import dev.kiln.ops.tree.Pass.Algorithm;

/** How a pass's work is laid out on a device: tuning values, fitted to its types and limits. */
final class Tiling {
  /** The widest load or store, in bytes. */
  private static final int WIDE = 16;

  private static final int TEAM = 32;

  /** Tuning values count items of this many bytes. */
  private static final int WORD = 4;

  /** The most that a work-item's elements may weigh together, since its loop is unrolled. */
  private static final int UNROLLED = 2048;

  /** Local memory left for a work-group's small variables, for each work-item. */
  private static final int RESERVE = 10;

  /** The elements in a serial run are a multiple of this, so that vectors stay aligned. */
  private static final int SERIAL_TILE = 256;

  /**
   * A sort has smaller tiles for few keys, to occupy the device, and counts in 64 bits for many.
   */
  enum Size {
    /** One work-group does all passes, in a program of its own. */
    ALONE,
    FEW,
    USUAL,
    HUGE
  }

  /** The name of the algorithm in the tuning values. */
  final String name;

  final boolean serial;
  final boolean alone;
  final boolean ptx;

  /** The least length at which work-groups wait for earlier ones to save a pass, or 0 for none. */
  final int chained;

  final int group;
  final int pack;
  final int rows;
  final int lanes;
  final int copies;
  final int digit;

  /** The elements that one work-item on a CPU takes at least. */
  final int chunk;

  private final long wanted;
  private final long longestRun;

  Tiling(Pass pass, FamilyValues tuning, Size size) {
    name = nameOf(pass);
    serial = tuning.is("serial");
    alone = size == Size.ALONE;
    ptx = tuning.is("ptx");
    group = serial ? 1 : fitGroup(pass, tuning);
    digit = serial || group >= 256 ? 8 : 4;
    boolean scans = name.equals("scan") || name.equals("filter");
    boolean exact = !pass.hasMonoid() || !pass.kind().isFloating();
    if (serial || alone || size == Size.HUGE) {
      chained = 0;
    } else {
      chained =
          pass.sorts() ? tuning.get("sort.chained") : scans && exact ? tuning.get("chained") : 0;
    }
    boolean ordered = scans || (pass.hasMonoid() && !pass.monoid().commutes());
    lanes = ptx ? TEAM : ordered ? 1 : group;

    int widest = name.equals("map") || name.equals("scan") ? pass.kind().bytes() : 1;
    for (Step input : pass.inputs()) {
      widest = Math.max(widest, input.kind().bytes());
    }
    int unrolled = Math.max(1, UNROLLED / pass.weight());
    int held = Math.max(WORD, pass.sorts() ? widest : Math.max(widest, pass.kind().bytes()));
    String sized = alone || size == Size.FEW ? name + ".few" : name;
    long items = Math.min(unrolled, (long) tuning.get(sized + ".items") * WORD / held);
    long room = tuning.localMemory - (long) RESERVE * (ptx ? TEAM : group);
    if (name.equals("filter")) {
      items = Math.min(items, room / group / pass.kind().bytes());
    } else if (pass.sorts()) {
      items = Math.min(items, (room - rankingBytes(tuning, group)) / group / held);
    }
    pack = pass.sorts() ? 1 : (int) Long.highestOneBit(Math.clamp(items, 1, WIDE / widest));
    rows = (int) Math.max(1, items / pack);

    long digitsAtOnce = chained > 0 ? pass.kind().bits() / digit : 1;
    long counters = pass.sorts() ? digitsAtOnce << digit : pass.bins() + 1;
    int most = tuning.get(pass.sorts() ? "sort.copies" : "histogram.copies");
    copies = (int) Long.highestOneBit(Math.min(most, room / WORD / counters));

    chunk =
        Math.max(1, tuning.get("chunk") / Math.ceilDiv(pass.weight(), 16) / SERIAL_TILE)
            * SERIAL_TILE;
    wanted = (long) tuning.device.computeUnits() * Math.max(1, tuning.get(sized + ".waves"));
    longestRun = serial ? 1 << 30 : Math.clamp((long) tuning.get("run") * tile(), tile(), 1 << 30);
  }

  private static String nameOf(Pass pass) {
    return switch (pass.algorithm()) {
      case MAP, SCATTER -> "map";
      case FOLD -> "fold";
      case SCAN, EXCLUSIVE_SCAN -> "scan";
      case FILTER -> "filter";
      case HISTOGRAM -> "histogram";
      case SORT, SORT_DESCENDING -> "sort";
    };
  }

  /** A whole number of teams. A sort's tables may take only part of the local memory. */
  private static int fitGroup(Pass pass, FamilyValues tuning) {
    int group =
        Math.clamp(Math.min(tuning.groupLimit, tuning.get(nameOf(pass) + ".group")) / TEAM, 1, TEAM)
            * TEAM;
    while (pass.sorts()
        && group > TEAM
        && rankingBytes(tuning, group) > tuning.localMemory * 3 / 4) {
      group = Integer.highestOneBit(group - 1);
    }
    return group;
  }

  private static long rankingBytes(FamilyValues tuning, int group) {
    long radix = group >= 256 ? 256 : 16;
    int tables = tuning.is("ptx") ? 1 : 2;
    return radix * (group / TEAM * tables * WORD + Long.BYTES);
  }

  int tile() {
    return serial ? SERIAL_TILE : group * rows * pack;
  }

  /** The elements in each work-group's run. A serial run is cut only if all parts are worth it. */
  int span(long length) {
    long runs = serial ? Math.clamp(length / (2L * chunk), 1, wanted) : wanted;
    long tiles = Math.ceilDiv(Math.ceilDiv(length, runs), tile());
    return (int) (Math.min(tiles, longestRun / tile()) * tile());
  }

  static boolean filters(Pass pass) {
    return pass.algorithm() == Algorithm.FILTER;
  }
}
