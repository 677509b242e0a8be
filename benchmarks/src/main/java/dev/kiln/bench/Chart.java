package dev.kiln.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An SVG of each machine's main cases and its worst ones, against the fastest peer. */
final class Chart {
  private static final int WORST = 5;
  private static final int WIDTH = 900;
  private static final int ROW = 18;

  /** Where the labels end, where a ratio of 1 is, and the width of a doubling. */
  private static final int LABELS = 360;

  private static final int LEVEL = 600;
  private static final int DOUBLING = 42;

  private final StringBuilder shapes = new StringBuilder();
  private int y = ROW;

  private Chart() {}

  static String of(Map<String, List<Comparison>> machines) {
    var chart = new Chart();
    machines.forEach(chart::panel);
    return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
    <rect width="100%%" height="100%%" fill="#fff"/>
    %s</svg>
    """
        .formatted(WIDTH, chart.y, chart.shapes);
  }

  private void panel(String machine, List<Comparison> rows) {
    y += ROW / 2;
    text(8, "font-weight=\"bold\"", machine + ": Kiln's speed over the fastest peer");
    for (Comparison row : chosen(rows)) {
      y += ROW;
      int end = LEVEL + (int) Math.round(DOUBLING * Math.clamp(log2(row.speed()), -5, 4));
      text(LABELS, "text-anchor=\"end\"", row.title());
      shapes.append(
          String.format(
              Locale.ROOT,
              "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"12\" fill=\"%s\"/>\n",
              Math.min(LEVEL, end),
              y - 10,
              Math.max(1, Math.abs(end - LEVEL)),
              row.speed() < 1 ? "#c8553d" : "#2a7ab0"));
      text(Math.max(LEVEL, end) + 5, "fill=\"#444\"", ResultsTable.speed(row) + " " + row.peer());
    }
    y += 2 * ROW;
  }

  private static List<Comparison> chosen(List<Comparison> rows) {
    Map<String, Comparison> againstBest = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> row.target() > 0)
        .forEach(
            row -> againstBest.merge(row.title(), row, (a, b) -> a.speed() < b.speed() ? a : b));
    List<Comparison> ranked = new ArrayList<>(againstBest.values());
    ranked.sort(Comparator.comparingDouble(Comparison::speed).reversed());
    List<Comparison> worst =
        List.copyOf(ranked.subList(Math.max(0, ranked.size() - WORST), ranked.size()));
    List<Comparison> main = ResultsTable.mainRows(rows);
    ranked.removeIf(row -> !worst.contains(row) && !(main.contains(row) && row.target() > 1));
    return ranked;
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  private void text(int x, String attributes, String words) {
    String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
    shapes.append(
        String.format(
            Locale.ROOT, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped));
  }
}
