package dev.kiln.parallel.device;

import dev.kiln.Capabilities;
import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Launch;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.Quirk;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Block;
import dev.kiln.parallel.code.Interval;
import dev.kiln.parallel.code.Routine;
import java.util.BitSet;

/** How a routine's indices are dealt out to a device's work-items. */
final class Grid {
  /** The ways to do that. */
  enum Style {
    /** A work-item loops over many neighbouring indices, as suits a CPU. */
    SPANS,
    /** A work-item has one index. */
    ITEMS,
    /** A work-group has one index, and its work-items share the phases. */
    GROUPS
  }

  static final int WARP = 32;

  private static final int GROUP = 256;
  private static final int FEWEST_LANES = 8;
  private static final int INDICES_PER_UNIT = 8192;

  /** Enough spans for each core that uneven work evens out. */
  private static final int SPANS_PER_CORE = 32;

  /** A span with fewer steps than this is not worth another core's waking. */
  private static final int STEPS_PER_SPAN = 20_000;

  final Style style;
  final Shape shape;
  final int dimensions;
  private final Capabilities device;
  private final int groupSize;
  private final int shortestSpan;

  Grid(Routine routine, BitSet needed, Device device, int wideDimensions) {
    this.device = device.capabilities();
    groupSize = routine.groupSize();
    dimensions = routine.all(Action.INDEX).cardinality();
    boolean loops = groupSize > 0 || routine.blocks().stream().anyMatch(Block::repeats);
    shortestSpan = loops ? 1 : STEPS_PER_SPAN / Math.max(1, needed.cardinality());
    style = hasSpans(device) ? Style.SPANS : groupSize > 0 ? Style.GROUPS : Style.ITEMS;
    shape =
        wideDimensions > 0 && style != Style.GROUPS
            ? Shape.of(routine, needed, style == Style.SPANS, Math.min(dimensions, wideDimensions))
            : Shape.SINGLE;
  }

  private static boolean hasSpans(Device device) {
    return device.capabilities().type() == DeviceType.CPU
        && !((ClDevice) device).has(Quirk.CUTS_LOOPS_SHORT);
  }

  /**
   * Along how many dimensions a work-item may do several indices. None, unless the range fills a
   * CPU's vectors, or a GPU even so.
   */
  static int wideDimensions(Device device, Interval[] range) {
    long count = range[0].length() * range[1].length() * range[2].length();
    boolean isLarge =
        hasSpans(device)
            ? range[0].length() >= FEWEST_LANES
            : range[0].length() >= Shape.WIDEST * WARP
                && count >= (long) device.capabilities().computeUnits() * INDICES_PER_UNIT
                && device.capabilities().type() == DeviceType.GPU;
    return !isLarge ? 0 : range[1].length() < Shape.WIDEST ? 1 : 2;
  }

  /** The work-items of a work-group, unless the kernel allows fewer. */
  long items() {
    long most = Math.min(device.maxWorkGroupSize(), device.maxWorkItemSizes().getFirst());
    return Math.min(most, style == Style.GROUPS ? Math.min(groupSize, GROUP) : GROUP);
  }

  /** The indices of one work-item along each dimension. */
  long[] spans(Interval[] range) {
    long[] spans = {shape.columns(), shape.rows(), 1};
    if (style == Style.SPANS) {
      long count = range[0].length() * range[1].length() * range[2].length();
      long each = Math.ceilDiv(count, (long) device.computeUnits() * SPANS_PER_CORE);
      each = Math.max(each, shortestSpan);
      spans[0] = roundedUp(Math.min(range[0].length(), each), shape.lanes());
      spans[1] = roundedUp(Math.clamp(each / spans[0], 1, range[1].length()), shape.rows());
    }
    return spans;
  }

  void lay(Launch launch, Interval[] range, long kernelLimit) {
    long[] spans = spans(range);
    long[] global = new long[dimensions];
    long[] local = new long[dimensions];
    long left = style == Style.SPANS ? 1 : Math.min(items(), Math.max(1, kernelLimit));
    for (int i = 0; i < dimensions; i++) {
      long count = Math.ceilDiv(range[i].length(), spans[i]);
      if (style == Style.GROUPS) {
        local[i] = left;
        global[i] = count * left;
        continue;
      }
      if (i == 0 && shape.columns() > 1) {
        count = roundedUp(count, WARP);
      }
      // A warp lies along a row. Later dimensions take what is left of the group.
      boolean hasMoreRows = i == 0 && range[1].length() * range[2].length() >= GROUP / WARP;
      long side = Math.min(hasMoreRows ? WARP : left, Long.highestOneBit(2 * count - 1));
      local[i] = Math.min(Math.min(side, left), device.maxWorkItemSizes().get(i));
      global[i] = roundedUp(count, local[i]);
      left /= local[i];
    }
    launch.over(global).local(local);
  }

  private static long roundedUp(long count, long multiple) {
    return Math.ceilDiv(count, multiple) * multiple;
  }
}
