package dev.kiln.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/** One machine's results in Markdown: each group's main cases, and every miss. */
final class ResultsTable {
  /** A case that reaches this share of its targets gets no row for missing them. */
  private static final double NARROW_MISS = 0.8;

  private ResultsTable() {}

  static String of(List<Comparison> rows) {
    var text = new StringBuilder("| Case | Kiln | With `Engine.JAVA` |\n|---|---|---|\n");
    List<Comparison> main = mainRows(rows);
    for (List<Comparison> group : by(Comparison::group, rows)) {
      text.append(heading(group));
      List<Comparison> narrowMisses = new ArrayList<>();
      for (List<Comparison> peers : by(Comparison::name, group)) {
        if (peers.stream().anyMatch(row -> main.contains(row) || row.attainment() < NARROW_MISS)) {
          text.append(
              "| %s | %s | %s |\n"
                  .formatted(peers.getFirst().name(), cell(peers, false), cell(peers, true)));
        } else {
          peers.stream().filter(Comparison::missed).forEach(narrowMisses::add);
        }
      }
      if (!narrowMisses.isEmpty()) {
        text.append(
            narrowMisses.stream()
                .map(row -> row.title() + ": " + ratio(row))
                .collect(joining("<br>", "| Narrow misses | ", " | |\n")));
      }
    }
    return text.toString();
  }

  /** The largest few of each group's cases that have a target of their own, or else its largest. */
  static List<Comparison> mainRows(List<Comparison> rows) {
    List<Comparison> main = new ArrayList<>();
    for (List<Comparison> group : by(Comparison::group, rows)) {
      Collection<List<Comparison>> all = by(Comparison::name, group);
      List<List<Comparison>> aimed =
          all.stream()
              .filter(peers -> peers.stream().anyMatch(r -> r.target() != 0 && r.target() != 1))
              .toList();
      (aimed.isEmpty() ? all : aimed)
          .stream()
              .sorted(Comparator.comparingDouble(ResultsTable::prominence).reversed())
              .limit(aimed.isEmpty() ? 1 : Math.min(2 + all.size() / 4, 6))
              .forEach(main::addAll);
    }
    return main;
  }

  /** A target above level comes before any size. */
  private static double prominence(List<Comparison> peers) {
    boolean ambitious = peers.stream().anyMatch(row -> row.target() > 1);
    return peers.getFirst().kilnMillis() + (ambitious ? 1e9 : 0);
  }

  private static Collection<List<Comparison>> by(
      Function<Comparison, String> key, List<Comparison> rows) {
    return rows.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }

  private static String heading(List<Comparison> group) {
    String devices =
        group.stream()
            .map(Comparison::device)
            .filter(device -> !device.equals("Java"))
            .distinct()
            .collect(joining(", "));
    long met = group.stream().filter(row -> row.target() > 0 && !row.missed()).count();
    long aimed = group.stream().filter(row -> row.target() > 0).count();
    return "| **`%s`** | *%d of %d targets met%s* | |\n"
        .formatted(group.getFirst().group(), met, aimed, devices.isEmpty() ? "" : " on " + devices);
  }

  private static String cell(List<Comparison> peers, boolean inJava) {
    List<Comparison> chosen = peers.stream().filter(row -> row.isInJava() == inJava).toList();
    return by(Comparison::device, chosen).stream().map(ResultsTable::cell).collect(joining("<br>"));
  }

  private static String cell(List<Comparison> peers) {
    double millis = peers.getFirst().kilnMillis();
    String time = millis < 1 ? digits(1000 * millis, 3) + " µs" : digits(millis, 3) + " ms";
    return peers.stream().map(ResultsTable::ratio).collect(joining(", ", time + ": ", ""));
  }

  private static String ratio(Comparison row) {
    String target =
        row.target() == 0 || row.target() == 1
            ? ""
            : " (" + digits(row.target(), 2).replaceFirst("\\.0$", "") + ")";
    String text = speed(row) + " " + row.peer() + target;
    return row.missed() ? "**" + text + "**" : text;
  }

  static String speed(Comparison row) {
    return digits(row.speed(), row.speed() >= 1 && row.speed() < 2 ? 3 : 2) + "x";
  }

  private static String digits(double value, int count) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(count));
    return rounded.setScale(rounded.scale() + count - rounded.precision()).toPlainString();
  }
}
