package dev.kiln.array.keys;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.Statistic;
import dev.kiln.array.keys.Tallies.Fields;
import dev.kiln.parallel.Parallel;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reduces and scans by key. Each part of the rows is tallied in order, and then each of a key's
 * layers takes in the one before it. The last then has the reduction. A scan walks the parts again,
 * from the layer before their own.
 */
public final class KeyedPass {
  private static final int WITHIN_SPANS = 0;
  private static final int ACROSS_SPANS = 1;
  private static final int INTO_SPANS = 2;

  private final Parallel parallel;
  private final PlainNumbers values;
  private final int columns;
  private final TallyPlan plan;
  private final Tallies tallies;

  private KeyedPass(KeyedRows rows, List<Statistic> wanted, int lead) {
    parallel = rows.values().parallel();
    values = PlainNumbers.of(rows.values());
    columns = rows.columns();
    Fields fields = Fields.of(wanted);
    plan = TallyPlan.of(rows, fields.width(), lead, lead == 0 && ExactSums.suit(rows, wanted));
    tallies =
        new Tallies(
            rows.values().newZeros(Type.LONG, columns, plan.columnSize()).data(), fields, values);
    if (plan.isShared()) {
      ExactSums.addUp(rows.values(), plan, values, wanted, tallies);
      return;
    }
    walk(lead, null);
    join(WITHIN_SPANS);
    join(ACROSS_SPANS);
  }

  public static List<NdArray> reduce(KeyedRows rows, List<Statistic> wanted) {
    KeyedPass pass =
        wanted.isEmpty() || rows.columns() == 0 ? null : new KeyedPass(rows, wanted, 0);
    return wanted.stream()
        .map(one ->
            result(
                rows,
                one,
                rows.reducedShape(),
                out -> {
                  if (pass != null) {
                    pass.readLastLayers(Readout.of(one, rows, pass.values, out));
                  }
                }))
        .toList();
  }

  public static NdArray scan(KeyedRows rows, Statistic statistic) {
    return result(
        rows,
        statistic,
        rows.values().shape(),
        out -> {
          var pass = new KeyedPass(rows, List.of(statistic), 1);
          pass.join(INTO_SPANS);
          pass.walk(0, Readout.of(statistic, rows, pass.values, out));
        });
  }

  private static NdArray result(
      KeyedRows rows, Statistic statistic, long[] shape, Consumer<NdArray> writer) {
    Type<?> given = rows.values().type();
    NdArray out = rows.values().newUninitialized(Readout.storedType(statistic, given), shape);
    if (out.size() > 0) {
      writer.accept(out);
    }
    Type<?> type = Readout.resultType(statistic, given);
    return type.equals(out.type()) ? out : out.astype(type);
  }

  /** Adds each part to the layer that is so far past its own number. */
  private void walk(int shift, @Nullable Readout running) {
    if (plan.length() == 0) {
      return;
    }
    parallel.forEach(
        columns,
        plan.parts(),
        (column, part) -> {
          long layer = plan.tally(column, 0, part + shift);
          long end = Math.min(plan.length(), (part + 1) * plan.partLength());
          for (long from = part * plan.partLength(); from < end; from += plan.stretch()) {
            long to = Math.min(end, from + plan.stretch());
            tallies.add(new Stretch(plan, column, columns, layer, from, to), running);
          }
        });
  }

  /** One step of a scan over each key's layers. They are cut into spans only for a GPU. */
  private void join(int step) {
    if (plan.parts() == 1 || (step != WITHIN_SPANS && plan.spans() == 1)) {
      return;
    }
    int spans = step == ACROSS_SPANS ? 1 : plan.spans();
    parallel.forEach(
        plan.groups(),
        spans,
        columns,
        (key, span, column) -> {
          int first = plan.firstLayer(key);
          int last = plan.lastLayer(key);
          int size = (last - first) / plan.spans() + 1;
          int from = first + span * size;
          int to = Math.min(last, from + size - 1);
          if (step == INTO_SPANS) {
            for (int layer = from; span > 0 && layer < to; layer++) {
              tallies.join(plan.tally(column, key, layer), plan.tally(column, key, from - 1));
            }
          } else {
            int gap = step == ACROSS_SPANS ? size : 1;
            int end = step == ACROSS_SPANS ? last : to;
            for (int layer = from + gap - 1; layer < end; layer += gap) {
              int next = Math.min(end, layer + gap);
              tallies.join(plan.tally(column, key, next), plan.tally(column, key, layer));
            }
          }
        });
  }

  private void readLastLayers(Readout readout) {
    parallel.forEach(
        plan.groups(),
        columns,
        (key, column) ->
            readout.write(
                (long) key * columns + column,
                column,
                tallies,
                plan.tally(column, key, plan.lastLayer(key))));
  }
}
