package dev.kiln.imaging;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The passes of a {@link Separable} filter on the host. Each tap is a whole row, so that the JIT
 * vectorises the loops. Each pass asks the one before for its {@link Rows}, so the picture is read
 * and written only once.
 *
 * @param <A> a row, as a Java array
 * @param between the type that holds the result of a pass that is not the last
 */
record RowPasses<A>(
    Edge edge,
    Type<A> lanes,
    Type<?> between,
    Function<Bands, Rows<A>> reader,
    Function<HostRows, Rows.Action<A>> writer) {
  /** Makes a row from those that lie some steps along the axis. */
  private interface Fold<A> {
    void apply(IntFunction<A> taps, A spare, A result);
  }

  /** The axis is 0 for z, 1 for y and 2 for x. Each thread gets a step of its own. */
  private record Pass<A>(int axis, Window window, Function<Bands, Step<A>> steps) {}

  /** Makes the row at a place from the rows of the pass before. */
  interface Step<A> {
    void apply(Rows<A> in, int z, int y, A result);
  }

  static NdArray weighted(NdArray picture, Edge edge, List<Weights> weights) {
    boolean mayBeHuge = picture.type().scalar().isFloating();
    List<Pass<float[]>> passes = new ArrayList<>();
    for (int axis = 0; axis < weights.size(); axis++) {
      Weights own = weights.get(axis);
      if (!own.isIdentity()) {
        passes.add(
            pass(
                picture,
                axis,
                own.window(),
                (taps, bases, sums) ->
                    weigh(own, taps, bases(taps.apply(0), mayBeHuge, bases), sums)));
      }
    }
    return new RowPasses<>(edge, Type.FLOAT, Type.FLOAT, Bands::floats, out -> out::write)
        .run(HostRows.plain(picture), passes, Type.FLOAT);
  }

  /** For integers whose sums over a window's planes and rows fit in an int. */
  static NdArray mean(NdArray picture, Edge edge, int[] sizes) {
    List<Pass<int[]>> passes = new ArrayList<>();
    Window deep = Window.centered(sizes.length == 3 ? sizes[0] : 1);
    Window high = Window.centered(sizes[sizes.length - 2]);
    Window wide = Window.centered(sizes[sizes.length - 1]);
    if (deep.taps() > 1) {
      passes.add(
          new Pass<>(
              0, RunningSums.reach(deep), bands -> new RunningSums(deep, true, bands.rowsKept())));
    }
    if (high.taps() > 1) {
      passes.add(
          new Pass<>(
              1, RunningSums.reach(high), bands -> new RunningSums(high, false, bands.abreast())));
    }
    double count = Window.volume(sizes);
    passes.add(
        new Pass<>(2, wide, _ -> (in, z, y, keys) -> RunningSums.means(in.at(z, y), count, keys)));
    return ofKeys(edge, Type.INT, 0).run(picture.dense(), passes, Type.FLOAT);
  }

  /** For samples whose keys are not wide. */
  static NdArray extremes(NdArray picture, Edge edge, Window[] windows, boolean greatest) {
    List<Pass<int[]>> passes = new ArrayList<>();
    for (int axis = 0; axis < windows.length; axis++) {
      for (Window part : windows[axis].asRuns()) {
        if (part.taps() > 1) {
          passes.add(pass(picture, axis, part, (taps, _, found) -> greatest(part, taps, found)));
        }
      }
    }
    NdArray plain = HostRows.plain(picture);
    NdArray result = ofKeys(edge, plain.type(), greatest ? 0 : -1).run(plain, passes, plain.type());
    return Stacks.as(picture.type(), result);
  }

  private static RowPasses<int[]> ofKeys(Edge edge, Type<?> between, int flip) {
    return new RowPasses<>(
        edge,
        Type.INT,
        between,
        bands -> bands.keys(flip),
        out -> (z, y, keys) -> out.write(z, y, keys, flip));
  }

  private static <A> Pass<A> pass(NdArray picture, int axis, Window window, Fold<A> fold) {
    int inStack = axis + 3 - picture.rank();
    Step<A> step =
        switch (inStack) {
          case 0 ->
              (in, z, y, result) -> fold.apply(steps -> in.at(z + steps, y), in.spare(), result);
          case 1 ->
              (in, z, y, result) -> fold.apply(steps -> in.at(z, y + steps), in.spare(), result);
          default ->
              (in, z, y, result) -> {
                A row = in.at(z, y);
                int count = in.length - window.span() + 1;
                fold.apply(
                    steps -> in.shifted(row, steps - window.first(), count), in.spare(), result);
              };
        };
    return new Pass<>(inStack, window, _ -> step);
  }

  private NdArray run(NdArray picture, List<Pass<A>> passes, Type<?> type) {
    var bands = new Bands(picture, edge, reach(passes, 0), reach(passes, 1), reach(passes, 2));
    int first = (int) passes.stream().filter(p -> p.axis == passes.getFirst().axis).count();
    if (first < passes.size() && !bands.areModest()) {
      NdArray partly = run(picture, passes.subList(0, first), between);
      return run(partly, passes.subList(first, passes.size()), type);
    }
    NdArray result = picture.newUninitialized(type, picture.shape());
    bands.forEach(() -> {
      Rows<A> rows = reader.apply(bands);
      for (int i = 0; i < passes.size(); i++) {
        Pass<A> pass = passes.get(i);
        Rows<A> in = rows;
        Step<A> step = pass.steps.apply(bands);
        List<Pass<A>> next = passes.subList(i + 1, Math.min(i + 2, passes.size()));
        int planes = reach(next, 0).span();
        rows =
            new Rows<>(
                lanes,
                in.length - (pass.axis == 2 ? pass.window.span() - 1 : 0),
                planes > 1 || reach(next, 1).span() > 1 ? planes + bands.abreast() - 1 : 1,
                planes > 1 ? bands.rowsKept() : reach(next, 1).span(),
                (z, y, row) -> step.apply(in, z, y, row));
      }
      Rows<A> last = rows;
      Rows.Action<A> out = writer.apply(new HostRows(result));
      return (z, y) -> out.apply(z, y, last.at(z, y));
    });
    return result;
  }

  /** The samples on an axis that some passes take in all. */
  private Window reach(List<Pass<A>> passes, int axis) {
    int first = 0;
    int last = 0;
    for (Pass<A> pass : passes) {
      first += pass.axis == axis ? pass.window.first() : 0;
      last += pass.axis == axis ? pass.window.last() : 0;
    }
    return new Window(first, last, 1);
  }

  private static float[] bases(float[] middles, boolean mayBeHuge, float[] bases) {
    System.arraycopy(middles, 0, bases, 0, bases.length);
    for (int x = 0; mayBeHuge && x < bases.length; x++) {
      if (!Weights.suitsAsBase(bases[x])) {
        bases[x] = 0;
      }
    }
    return bases;
  }

  private static void weigh(
      Weights weights, IntFunction<float[]> taps, float[] bases, float[] sums) {
    float[] w = weights.factors();
    int first = weights.window().first();
    Arrays.fill(sums, 0);
    int tap = 0;
    for (; tap + Rows.AT_ONCE <= w.length; tap += Rows.AT_ONCE) {
      int at = first + tap;
      RowLoops.addDifferences(
          sums,
          bases,
          w,
          tap,
          taps.apply(at),
          taps.apply(at + 1),
          taps.apply(at + 2),
          taps.apply(at + 3));
    }
    for (; tap < w.length; tap++) {
      RowLoops.addDifferences(sums, bases, w[tap], taps.apply(first + tap));
    }
    RowLoops.addProducts(sums, weights.total(), bases);
  }

  /** Past the last tap, a window gives that tap again, which changes nothing. */
  private static void greatest(Window window, IntFunction<int[]> taps, int[] found) {
    for (int tap = 1; tap < window.taps(); tap += Rows.AT_ONCE - 1) {
      RowLoops.greatest(
          found,
          tap == 1 ? taps.apply(window.first()) : found,
          taps.apply(window.offset(tap)),
          taps.apply(window.offset(tap + 1)),
          taps.apply(window.offset(tap + 2)));
    }
  }
}
