package dev.kiln.tune;

import dev.kiln.Buffer;
import dev.kiln.Capabilities;
import dev.kiln.Context;
import dev.kiln.Kernel;
import dev.kiln.Launch;
import dev.kiln.Tolerance;
import dev.kiln.source.Source;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes a search for a kernel's fastest configuration. Methods change it and return it.
 *
 * <p>The first value of each parameter gives the reference output, unless {@link #expecting} gives
 * one. A candidate is timed only if its output agrees. The arguments' memory is restored before
 * each run, and at the end. Trials run in this process and are journalled, so a search that is cut
 * short, even by a crash, continues when it is started again.
 */
public final class Tuning {
  final Source source;
  final String kernel;
  final long[] size;
  final IdentityHashMap<Object, MemorySegment> expected = new IdentityHashMap<>();
  Function<Configuration, @Nullable Object[]> arguments = _ -> new Object[0];
  Tolerance tolerance = Tolerance.DEFAULT;
  Duration budget = Duration.ofMinutes(1);
  @Nullable Duration timeout;
  BiConsumer<Trial, Long> listener = (_, _) -> {};

  private final Map<String, List<String>> parameters = new LinkedHashMap<>();
  private Predicate<Configuration> constraint = _ -> true;
  private Function<Configuration, long[]> global;
  private @Nullable Function<Configuration, long[]> local;
  private long[] offset = {};

  private Tuning(Source source, String kernel, long[] size) {
    this.source = source;
    this.kernel = kernel;
    this.size = size;
    this.global = _ -> size;
  }

  /**
   * Tunes a kernel for a problem of this size, which is also the range unless {@link #global} is
   * set.
   */
  public static Tuning of(Source source, String kernel, long... size) {
    if (size.length < 1 || size.length > 3 || Arrays.stream(size).anyMatch(side -> side < 1)) {
      throw new IllegalArgumentException(
          "a size is 1 to 3 positive numbers, not " + Arrays.toString(size));
    }
    return new Tuning(source, kernel, size.clone());
  }

  /** Adds a macro whose value is one of these numbers. */
  public Tuning parameter(String name, long... values) {
    return parameter(name, Arrays.stream(values).mapToObj(Long::toString).toList());
  }

  /** Adds a macro whose replacement is one of these texts. */
  public Tuning parameter(String name, List<String> values) {
    if (values.isEmpty() || new HashSet<>(values).size() != values.size()) {
      throw new IllegalArgumentException(
          name + " needs one or more different values, not " + values);
    }
    values.forEach(value -> source.define(name, value)); // Refuses what cannot be a macro.
    if (parameters.putIfAbsent(name, List.copyOf(values)) != null) {
      throw new IllegalArgumentException("there is already a parameter " + name);
    }
    return this;
  }

  /** Leaves out the configurations that fail this test. */
  public Tuning where(Predicate<Configuration> test) {
    constraint = constraint.and(test);
    return this;
  }

  /** The kernel's arguments, as for {@link Kernel#bind}. */
  public Tuning arguments(@Nullable Object... values) {
    @Nullable Object[] copy = values.clone();
    return argumentsFrom(_ -> copy);
  }

  /** Arguments that depend on the configuration. Buffers and images must be the same in all. */
  public Tuning argumentsFrom(Function<Configuration, @Nullable Object[]> values) {
    arguments = values;
    return this;
  }

  /** The range, where it depends on the configuration. */
  public Tuning global(Function<Configuration, long[]> globalSize) {
    global = globalSize;
    return this;
  }

  /** The work-group size, where it follows from the parameters. Otherwise it is searched too. */
  public Tuning local(Function<Configuration, long[]> localSize) {
    local = localSize;
    return this;
  }

  /** The first global id in each dimension. */
  public Tuning offset(long... globalOffset) {
    offset = globalOffset.clone();
    return this;
  }

  /** What an argument must hold after a run. Only the buffers named in this way are compared. */
  public <A> Tuning expecting(Buffer<A> output, A values) {
    return expecting(output, output.type().memoryOf(values));
  }

  /** The same for a buffer or an image, as bytes. */
  public Tuning expecting(Object output, MemorySegment bytes) {
    Contents contents = Contents.of(output);
    if (contents == null || contents.bytes() != bytes.byteSize()) {
      throw new IllegalArgumentException(
          output + " is not device memory of " + bytes.byteSize() + " bytes");
    }
    expected.put(output, bytes);
    return this;
  }

  /** Replaces {@link Tolerance#DEFAULT}. */
  public Tuning tolerance(Tolerance allowed) {
    tolerance = allowed;
    return this;
  }

  /** How long to go on starting trials; one minute by default. The first always runs. */
  public Tuning budget(Duration limit) {
    budget = limit;
    return this;
  }

  /** When a trial counts as hung. By default, after 10 s plus 20 times the first trial's length. */
  public Tuning timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Receives each trial as it ends or is recalled, with the number of valid configurations. */
  public Tuning onTrial(BiConsumer<Trial, Long> receiver) {
    listener = receiver;
    return this;
  }

  /**
   * Searches until the budget or the configurations run out, and stores the {@link Winner}.
   *
   * @throws SearchInterruptedException if a candidate leaves the device hung or lost
   * @throws IllegalStateException if the reference does not run, or no candidate is right
   */
  public TuningResult search(Context context) {
    return new Tuner(this, context).search();
  }

  /**
   * The winner, bound to the arguments. It searches only if no stored winner is among its choices.
   */
  public Launch best(Context context) {
    Capabilities device = context.device().capabilities();
    Configuration best =
        Winner.find(context.device(), source, kernel, size)
            .map(Winner::configuration)
            .filter(stored -> isChoice(stored, device))
            .orElseGet(() -> search(context).best().configuration());
    return bind(context.build(best.applyTo(source)).kernel(kernel), best, localFor(best));
  }

  private boolean isChoice(Configuration stored, Capabilities device) {
    Map<String, List<String>> choices = choices(device);
    return choices.keySet().equals(stored.values().keySet())
        && choices.entrySet().stream()
            .allMatch(choice -> choice.getValue().contains(stored.text(choice.getKey())))
        && isValid(stored, device);
  }

  Space space(Capabilities device) {
    return new Space(choices(device), configuration -> isValid(configuration, device));
  }

  private Map<String, List<String>> choices(Capabilities device) {
    Map<String, List<String>> choices = new LinkedHashMap<>(parameters);
    for (int i = 0; local == null && i < size.length; i++) {
      // Powers of two, and three times them, which suits sizes such as 1920 and 1080.
      List<String> sizes = new ArrayList<>(List.of("0"));
      for (long side = 1;
          side <= Math.min(device.maxWorkGroupSize(), device.maxWorkItemSizes().get(i));
          side++) {
        if (side / Long.lowestOneBit(side) <= 3) {
          sizes.add(Long.toString(side));
        }
      }
      choices.put(Configuration.LOCAL.get(i), sizes);
    }
    return choices;
  }

  private boolean isValid(Configuration configuration, Capabilities device) {
    if (!constraint.test(configuration)) {
      return false;
    }
    long[] group = localFor(configuration);
    long items = 1;
    for (int i = 0; i < group.length && i < device.maxWorkItemSizes().size(); i++) {
      items *= group[i] >= 1 && group[i] <= device.maxWorkItemSizes().get(i) ? group[i] : 0;
    }
    return group.length == 0
        || (items >= 1
            && items <= device.maxWorkGroupSize()
            && divides(group, global.apply(configuration)));
  }

  static boolean divides(long[] group, long[] range) {
    boolean divides = group.length == range.length;
    for (int i = 0; divides && i < group.length; i++) {
      divides = range[i] % group[i] == 0;
    }
    return divides;
  }

  long[] localFor(Configuration configuration) {
    return local == null ? configuration.searchedLocal() : local.apply(configuration);
  }

  /** What a journal must agree on, besides the space and the data. */
  String geometry(Configuration configuration) {
    return Arrays.deepToString(
        new long[][] {global.apply(configuration), localFor(configuration), offset});
  }

  Launch bind(Kernel built, Configuration configuration, long[] group) {
    Launch launch = built.bind(arguments.apply(configuration)).over(global.apply(configuration));
    launch = offset.length == 0 ? launch : launch.offset(offset);
    return group.length == 0 ? launch : launch.local(group);
  }
}
