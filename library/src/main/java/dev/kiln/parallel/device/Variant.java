package dev.kiln.parallel.device;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.emit.Prelude;
import dev.kiln.internal.ir.Formula.Step;
import dev.kiln.internal.ir.Kind;
import dev.kiln.parallel.code.Action;
import dev.kiln.parallel.code.Routine;
import dev.kiln.source.BuildOptions;
import dev.kiln.source.BuildOptions.Flag;
import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A routine as a kernel for one device, and for the launches that meet certain terms. */
final class Variant {
  /**
   * What a kernel allows for.
   *
   * @param checks the checks that it makes
   * @param wraps the integer steps that it lets wrap
   * @param overlaps whether one memory may write what another touches
   * @param wideDimensions along how many there are enough indices for a work-item to do several
   */
  record Terms(BitSet checks, BitSet wraps, boolean overlaps, int wideDimensions) {
    boolean suits(Terms wanted) {
      var unforeseen = (BitSet) wanted.wraps.clone();
      unforeseen.andNot(wraps);
      return overlaps == wanted.overlaps
          && wideDimensions == wanted.wideDimensions
          && checks.equals(wanted.checks)
          && unforeseen.isEmpty();
    }
  }

  final Routine routine;
  final Device device;
  final Terms terms;
  final Grid grid;
  final BitSet needed;

  /** The kernel's parameters after the range: these memories, these steps, and then the fault. */
  final List<Integer> memories = new ArrayList<>();

  final List<Integer> arguments = new ArrayList<>();
  final BitSet written = new BitSet();
  final String text;
  final Source source;

  /** Equal for variants that have the same program. */
  final String key;

  Variant(Routine given, Device device, Terms terms) {
    routine = given.wrappingOnly(terms.wraps);
    this.device = device;
    this.terms = terms;
    needed = routine.needed(terms.checks);
    grid = new Grid(routine, needed, device, terms.wideDimensions);
    boolean doubles = grid.shape.lanes() > 1 && device.capabilities().hasDoubles();
    for (int position = -1; (position = needed.nextSetBit(position + 1)) >= 0; ) {
      Step step = routine.step(position);
      doubles |= step.kind() == Kind.DOUBLE;
      if (step.operator() == Action.ARGUMENT) {
        arguments.add(position);
      } else if (step.operator() instanceof Action action && (action.reads() || action.writes())) {
        if (routine.memories().get(step.slot()).isCaptured() && !memories.contains(step.slot())) {
          memories.add(step.slot());
        }
        written.set(step.slot(), written.get(step.slot()) || action.writes());
      }
    }
    text = new KernelText(this).toString();
    String prelude =
        Prelude.text(
            doubles, has(Quirk.TAKES_PTX), has(Quirk.LOSES_SIGN_OF_WIDENED_INTS), "from0 >> 63");
    BuildOptions options =
        routine.relaxed() && !isSimulated()
            ? BuildOptions.of(Flag.NO_WARNINGS, Flag.DENORMALS_ARE_ZERO)
            : Prelude.options(device.capabilities());
    key = options + prelude + text;
    source =
        Source.of("Java kernel", prelude + "\n" + text)
            .includeResources(Prelude.class, "")
            .includeResources(Variant.class, "")
            .options(options)
            .snapshot();
  }

  boolean has(Quirk quirk) {
    return ((ClDevice) device).has(quirk);
  }

  boolean isSimulated() {
    return device.capabilities().type() == DeviceType.SIMULATOR;
  }

  boolean canFail() {
    return !terms.checks.isEmpty();
  }
}
