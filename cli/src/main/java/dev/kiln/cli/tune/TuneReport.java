package dev.kiln.cli.tune;

import dev.kiln.tune.Trial;
import dev.kiln.tune.TuningResult;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A search's result as one HTML page that needs nothing else, with a plot for each parameter. */
public final class TuneReport {
  private static final String STYLE =
      """
      :root { color-scheme: light dark; --dot: #3b78c3; --best: #e2571e; --faint: #8884 }
      body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 2em auto; padding: 0 1em }
      main { display: grid; grid-template-columns: repeat(auto-fill, minmax(340px, 1fr)); gap: 1em }
      svg text { font-size: 11px; fill: currentColor } svg line { stroke: var(--faint) }
      circle { fill: var(--dot); opacity: .45 } circle.best { fill: var(--best); opacity: 1 }
      polyline { fill: none; stroke: var(--best) } strong { color: var(--best) }
      figure { margin: 0 } figcaption { font-weight: 600; text-align: center }
      table { border-collapse: collapse } td, th { padding: .15em .8em; border-bottom: 1px solid var(--faint); text-align: left }
      """;
  private static final int WIDTH = 360;
  private static final int HEIGHT = 240;
  private static final int LEFT = 52;
  private static final int TOP = 10;
  private static final int BOTTOM = HEIGHT - 24;
  private static final int ROWS = 25;

  private final StringBuilder page = new StringBuilder();
  private final TuningResult result;
  private final List<Trial> timed;
  private final double lowest;
  private final double highest;

  private TuneReport(TuningResult result) {
    this.result = result;
    this.timed = TuneOutput.timed(result);
    this.lowest = TuneOutput.millis(timed.getFirst()) / 1.15;
    this.highest = Math.max(TuneOutput.millis(timed.getLast()) * 1.15, 2.6 * lowest);
  }

  /** The page for a kernel on a device. */
  public static String html(String title, TuningResult result) {
    var report = new TuneReport(result);
    report.write(title);
    return report.page.toString();
  }

  private void write(String title) {
    add(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\"><title>%s</title><style>",
        title);
    page.append(STYLE);
    add(
        "</style><h1>%s</h1><p>Best: <strong>%s</strong> at %s. %s.</p>",
        title,
        result.best().configuration(),
        TuneOutput.time(result.best()),
        TuneOutput.summary(result));
    add(
        "<p>Each dot is a trial, in milliseconds on a logarithmic scale. The line joins the fastest for each value.</p><main>");
    result.best().configuration().values().keySet().forEach(this::plot);
    add("</main>");
    table("Fastest", timed.subList(0, Math.min(ROWS, timed.size())));
    table("Rejected", TuneOutput.rejected(result));
    add("</html>");
  }

  private void plot(String parameter) {
    // Ordering by length first puts numbers in their own order.
    List<String> values =
        result.trials().stream()
            .map(trial -> trial.configuration().text(parameter))
            .distinct()
            .sorted(
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
            .toList();
    double column = (double) (WIDTH - LEFT) / values.size();
    add(
        "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Time against %s\">",
        parameter, WIDTH, HEIGHT, parameter);
    axis();
    List<String> line = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      double middle = LEFT + (i + 0.5) * column;
      add(
          "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
          middle, HEIGHT - (values.size() > 12 && i % 2 == 1 ? 1 : 11), value);
      List<Trial> trials =
          timed.stream()
              .filter(trial -> trial.configuration().text(parameter).equals(value))
              .toList();
      for (int t = trials.size() - 1; t >= 0; t--) {
        Trial trial = trials.get(t);
        double spread =
            ((t * 0.618 + 0.5) % 1 - 0.5)
                * Math.min(36, 0.6 * column); // Even, with the fastest in the middle.
        boolean best = trial.equals(result.best());
        add(
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" class=\"%s\"><title>%s: %s</title></circle>",
            middle + spread,
            y(TuneOutput.millis(trial)),
            best ? 5 : 3,
            best ? "best" : "",
            TuneOutput.time(trial),
            trial.configuration());
      }
      if (!trials.isEmpty()) {
        line.add(
            String.format(
                Locale.ROOT, "%.1f,%.1f", middle, y(TuneOutput.millis(trials.getFirst()))));
      }
    }
    add("<polyline points=\"%s\"/></svg></figure>", String.join(" ", line));
  }

  private void axis() {
    int[] steps = highest / lowest > 1000 ? new int[] {1} : new int[] {1, 2, 5};
    for (int power = -6; power < 9; power++) {
      for (int step : steps) {
        BigDecimal tick = BigDecimal.valueOf(step).scaleByPowerOfTen(power);
        if (tick.doubleValue() >= lowest && tick.doubleValue() <= highest) {
          double y = y(tick.doubleValue());
          add(
              "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
              LEFT, WIDTH, y, y, LEFT - 6, y + 4, tick.toPlainString());
        }
      }
    }
  }

  private double y(double millis) {
    return BOTTOM - (BOTTOM - TOP) * Math.log(millis / lowest) / Math.log(highest / lowest);
  }

  private void table(String heading, List<Trial> trials) {
    if (trials.isEmpty()) {
      return;
    }
    add("<h2>%s</h2><table><tr>", heading);
    result.best().configuration().values().keySet().forEach(name -> add("<th>%s", name));
    add("<th>Result");
    for (Trial trial : trials) {
      add("<tr>");
      trial.configuration().values().values().forEach(value -> add("<td>%s", value));
      add(
          "<td>%s",
          trial.status() == Trial.Status.OK
              ? TuneOutput.time(trial)
              : TuneOutput.status(trial) + ": " + TuneOutput.reason(trial));
    }
    add("</table>");
  }

  /** Appends markup, into which every value but a number goes as text. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private void add(String markup, Object... values) {
    Object[] safe = values.clone();
    for (int i = 0; i < safe.length; i++) {
      safe[i] =
          safe[i] instanceof Number
              ? safe[i]
              : safe[i]
                  .toString()
                  .replace("&", "&amp;")
                  .replace("<", "&lt;")
                  .replace(">", "&gt;")
                  .replace("\"", "&quot;");
    }
    page.append(String.format(Locale.ROOT, markup, safe)).append('\n');
  }
}
