package dev.kiln.pipeline;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.Kernel;
import dev.kiln.Launch;
import dev.kiln.parallel.Body;
import dev.kiln.parallel.Parallel;
import dev.kiln.parallel.run.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of a {@link Pipeline}: the ports that it uses, where it runs, and its forms. It may have
 * launches, a built-in kernel and Java code, which must all give the same results. Java kernels
 * take the place of both launches and Java code.
 *
 * <p>A stage must leave what it reads unchanged, and overwrite all that it writes. Stages are
 * immutable: each method returns a new one.
 *
 * <p>A built-in kernel must agree with the launches exactly for integers, and within {@code
 * Tolerance.DEFAULT} for floating point. Otherwise the launches run on that device, or on the next
 * candidate if it has no compiler.
 */
public final class Stage {
  record BuiltIn(String name, BiFunction<Kernel, Buffers, Launch> launch) {}

  final String name;
  List<Port<?>> reads = List.of();
  List<Port<?>> writes = List.of();
  List<Port<?>> state = List.of();
  List<Engine> engines = List.of();
  List<BiFunction<Context, Buffers, Launch>> launches = List.of();
  List<StageKernel<?>> kernels = List.of();
  @Nullable BuiltIn builtIn;
  @Nullable Consumer<Item> java;

  private Stage(String name) {
    this.name = name;
  }

  /** A stage with a name for reports. */
  public static Stage named(String name) {
    return new Stage(name);
  }

  private Stage with(Consumer<Stage> change) {
    var copy = new Stage(name);
    copy.reads = reads;
    copy.writes = writes;
    copy.state = state;
    copy.engines = engines;
    copy.launches = launches;
    copy.kernels = kernels;
    copy.builtIn = builtIn;
    copy.java = java;
    change.accept(copy);
    return copy;
  }

  /** Its inputs: any of the pipeline's, and any that an earlier stage writes. */
  public Stage reads(Port<?>... ports) {
    return with(s -> s.reads = List.of(ports));
  }

  /** Its outputs, and any scratch memory between its launches. */
  public Stage writes(Port<?>... ports) {
    return with(s -> s.writes = List.of(ports));
  }

  /**
   * Memory that starts as zeros and lasts from item to item. Such a stage sees the items in order,
   * and can be neither spread nor moved after a failure.
   */
  public Stage keeps(Port<?>... ports) {
    return with(s -> s.state = List.of(ports));
  }

  /** Where it runs. Several engines share the items in proportion to their speed. */
  public Stage on(Engine... where) {
    if (where.length == 0 || new HashSet<>(List.of(where)).size() != where.length) {
      throw new IllegalArgumentException(
          "stage " + name + " needs one or more different engines, not " + List.of(where));
    }
    return with(s -> s.engines = List.of(where));
  }

  /** Adds a launch. The function is called ahead of time, once for each item in flight. */
  public Stage launch(BiFunction<Context, Buffers, Launch> launch) {
    List<BiFunction<Context, Buffers, Launch>> all = new ArrayList<>(launches);
    all.add(launch);
    return with(s -> s.launches = List.copyOf(all));
  }

  /**
   * Adds a {@linkplain Parallel Java kernel} of {@code n} indices, which runs on a device or on
   * {@link Engine#JAVA}. A stage that names no engine is left to Java if no device can run it.
   *
   * <p>The function gives a body that captures the ports' {@linkplain Item#memory(Port) memory}.
   * For a device it is called ahead of time, so only the body may use that memory, and all else
   * that the body captures must stay as it is.
   */
  public Stage kernel(int n, Function<Item, Body.OfIndex> bodyFor) {
    return adding(
        n,
        1,
        new StageKernel<>(
            bodyFor, (on, body) -> on.forEach(n, body), body -> Work.of(body, 1, n, 1, 1)));
  }

  /** The same for each point of a rectangle. */
  public Stage kernel(int width, int height, Function<Item, Body.OfPixel> bodyFor) {
    return adding(
        width,
        height,
        new StageKernel<>(
            bodyFor,
            (on, body) -> on.forEach(width, height, body),
            body -> Work.of(body, 2, width, height, 1)));
  }

  /** The same for groups of items that work together, as in {@link Parallel#forEachGroup}. */
  public Stage groupKernel(int groups, int size, Function<Item, Body.OfGroup> bodyFor) {
    return adding(
        groups,
        size,
        new StageKernel<>(
            bodyFor,
            (on, body) -> on.forEachGroup(groups, size, body),
            body -> Work.ofGroups(body, groups, size)));
  }

  private Stage adding(int across, int down, StageKernel<?> kernel) {
    if (across < 1 || down < 1) {
      throw new IllegalArgumentException(
          "a kernel's size must be at least 1, not " + Math.min(across, down));
    }
    List<StageKernel<?>> all = new ArrayList<>(kernels);
    all.add(kernel);
    return with(s -> s.kernels = List.copyOf(all));
  }

  /**
   * Replaces the launches on a device that lists this built-in kernel, if it builds and gives the
   * same results as they do on random input.
   */
  public Stage builtIn(String kernelName, BiFunction<Kernel, Buffers, Launch> launch) {
    return with(s -> s.builtIn = new BuiltIn(kernelName, launch));
  }

  /**
   * Its form for {@link Engine#JAVA}. Without state, it may be called on several threads at once.
   */
  public Stage java(Consumer<Item> code) {
    return with(s -> s.java = code);
  }

  @Override
  public String toString() {
    return name;
  }

  Stage withoutBuiltIn() {
    return with(s -> s.builtIn = null);
  }

  List<Port<?>> ports() {
    List<Port<?>> all = new ArrayList<>(reads);
    all.addAll(writes);
    all.addAll(state);
    return all;
  }

  /** Whether it has a form for the engine other than a built-in kernel. */
  boolean runsOn(Engine engine) {
    return engine instanceof Device device
        ? hasDeviceForm() && device.capabilities().compilerAvailable()
        : java != null || !kernels.isEmpty();
  }

  boolean hasDeviceForm() {
    return !launches.isEmpty() || !kernels.isEmpty();
  }

  boolean hasBuiltInOn(Engine engine) {
    return builtIn != null
        && engine instanceof Device device
        && device.capabilities().builtInKernels().contains(builtIn.name);
  }
}
