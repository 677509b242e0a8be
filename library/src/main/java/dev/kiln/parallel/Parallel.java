package dev.kiln.parallel;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.parallel.run.Dispatch;
import dev.kiln.parallel.run.Fold;
import dev.kiln.parallel.run.Residence;
import dev.kiln.parallel.run.Work;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Java lambda once for each index of a range, in any order, on a device or on the JVM.
 *
 * {@snippet :
 * Parallel.fastest().forEach(x.length, i -> y[i] += a * x[i]);
 * }
 *
 * <p>A body does on a device what it does on the JVM. Only {@code Math}'s transcendental functions
 * and the order of a floating sum may differ. If an index throws, the call throws that exception,
 * and any of the other indices may have run. Instances are immutable and thread-safe.
 */
public sealed class Parallel {
  private static final Parallel FASTEST = new Parallel(null, null, false, false, null, null);

  private final @Nullable Engine engine;
  private final @Nullable Context context;
  private final boolean relaxed;
  private final boolean fallsBack;
  private final @Nullable Consumer<Report> listener;
  private final @Nullable Residence residence;

  private Parallel(
      @Nullable Engine engine,
      @Nullable Context context,
      boolean relaxed,
      boolean fallsBack,
      @Nullable Consumer<Report> listener,
      @Nullable Residence residence) {
    this.engine = engine;
    this.context = context;
    this.relaxed = relaxed;
    this.fallsBack = fallsBack;
    this.listener = listener;
    this.residence = residence;
  }

  /**
   * Runs each call where it is measured to be fastest. Short calls, and code that cannot be
   * translated, run on the JVM. A body that uses buffers runs in their context.
   */
  public static Parallel fastest() {
    return FASTEST;
  }

  /** Runs there. A device throws {@link TranslationException} for code that it cannot run. */
  public static Parallel on(Engine engine) {
    return new Parallel(Objects.requireNonNull(engine, "engine"), null, false, false, null, null);
  }

  /** Runs on the context's device, in order with the context's other commands. */
  public static Parallel on(Context context) {
    return new Parallel(context.device(), context, false, false, null, null);
  }

  /**
   * Lets a device fuse a product with a sum, compute {@code Math}'s functions of floats in floats,
   * divide approximately, and flush denormals. Java's checks stay.
   */
  public Parallel relaxed() {
    return new Parallel(engine, context, true, fallsBack, listener, residence);
  }

  /**
   * Runs a body on the JVM if the named device cannot run it or hold its data. Its buffers are
   * mapped there.
   */
  public Parallel orInJava() {
    return new Parallel(engine, context, relaxed, true, listener, residence);
  }

  /** Tells the listener where each call ran and why, on the calling thread. */
  public Parallel reporting(Consumer<Report> listener) {
    return new Parallel(
        engine, context, relaxed, fallsBack, Objects.requireNonNull(listener), residence);
  }

  /**
   * Opens a scope in which some data stays on the device between calls.
   *
   * @param data arrays of primitives, arrays of those, and memory segments
   */
  public Scope keep(Object... data) {
    if (residence != null) {
      throw new IllegalStateException("scopes do not nest; give one keep all the data");
    }
    // A lone array of arrays arrives as the list itself.
    boolean isOne =
        !data.getClass().equals(Object[].class) && data.getClass().componentType().isArray();
    return new Scope(this, new Residence(isOne ? new Object[] {data} : data));
  }

  /** Runs the body for each index from 0 to {@code length - 1}. */
  public void forEach(int length, Body.OfIndex body) {
    runAll(body, 1, length, 1, 1);
  }

  /** Runs the body for each point of a rectangle. Neighbours in memory should differ in x. */
  public void forEach(int width, int height, Body.OfPixel body) {
    runAll(body, 2, width, height, 1);
  }

  /** Runs the body for each point of a box. */
  public void forEach(int width, int height, int depth, Body.OfVoxel body) {
    runAll(body, 3, width, height, depth);
  }

  /** Runs the body for each index from 0 to {@code length - 1}, which may be past any int. */
  public void forEachLong(long length, Body.OfLongIndex body) {
    runAll(body, 1, length, 1, 1);
  }

  /** Runs the body for each of {@code groups} groups of {@code size} items. */
  public void forEachGroup(int groups, int size, Body.OfGroup body) {
    run(Work.ofGroups(body, groups, size));
  }

  /** The sum of the terms, about as accurate as pairwise summation. It is never -0. */
  public double sum(int length, Body.ToDouble term) {
    return Double.longBitsToDouble(fold(Fold.SUM, length, term));
  }

  /** The sum of the terms, which wraps as a long does. */
  public long sumLongs(int length, Body.ToLong term) {
    return fold(Fold.LONG_SUM, length, term);
  }

  /**
   * The least value, as by {@link Math#min}.
   *
   * @throws NoSuchElementException if the length is 0
   */
  public double min(int length, Body.ToDouble value) {
    return extreme(Fold.MIN, length, value);
  }

  /**
   * The greatest value, as by {@link Math#max}.
   *
   * @throws NoSuchElementException if the length is 0
   */
  public double max(int length, Body.ToDouble value) {
    return extreme(Fold.MAX, length, value);
  }

  /** The number of indices for which the condition holds. */
  public long count(int length, Body.ToBoolean condition) {
    return fold(Fold.COUNT, length, condition);
  }

  private double extreme(Fold fold, int length, Body.ToDouble value) {
    if (length == 0) {
      throw new NoSuchElementException("an empty range has no least or greatest value");
    }
    return Double.longBitsToDouble(fold(fold, length, value));
  }

  private long fold(Fold fold, int length, Body term) {
    Work work = Work.folding(fold, term, length);
    run(work);
    return work.result();
  }

  private void runAll(Body body, int dimensions, long width, long height, long depth) {
    Objects.requireNonNull(body, "body");
    if (residence == null
        || listener != null
        || !(engine instanceof Device)
        || !residence.repeat(body, relaxed, dimensions, width, height, depth)) {
      run(Work.of(body, dimensions, width, height, depth));
    }
  }

  private void run(Work work) {
    var dispatch = new Dispatch(work, relaxed, residence);
    dispatch.run(engine, context, fallsBack);
    if (listener != null) {
      listener.accept(dispatch.report());
    }
  }

  /**
   * Calls that share kept data. They run one at a time, and may return before the device is done.
   * Until it is closed, read a kept array on the host only after {@link #fetch}, and follow a write
   * to it with {@link #send}. Other data is up to date after each call, as usual.
   */
  public static final class Scope extends Parallel implements AutoCloseable {
    private final Residence kept;

    private Scope(Parallel base, Residence kept) {
      super(base.engine, base.context, base.relaxed, base.fallsBack, base.listener, kept);
      this.kept = kept;
    }

    /** Waits until the calls so far are done. */
    public void finish() {
      kept.finish();
    }

    /** Brings a kept array or segment up to date on the host. */
    public void fetch(Object data) {
      kept.fetch(data);
    }

    /** Replaces the device's copy of a kept array or segment with the host's. */
    public void send(Object data) {
      kept.send(data, super.context);
    }

    /** Fetches all that the calls wrote, and frees the copies. Closing again does nothing. */
    @Override
    public void close() {
      kept.close();
    }
  }
}
