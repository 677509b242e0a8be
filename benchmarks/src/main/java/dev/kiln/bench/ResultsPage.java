package dev.kiln.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the performance page's tables and chart. Each machine's rows are kept in a file beside the
 * page, so that measuring some groups again leaves the others as they are.
 */
final class ResultsPage {
  private static final Pattern TABLE =
      Pattern.compile("(?s)<!-- bench (\\w+) -->\n.*?<!-- end -->");
  private static final String HEADER = "group\tcase\tdevice\tpeer\tmillis\tspeed\ttarget";

  private ResultsPage() {}

  /** Each machine's name is followed by files of {@code --json} results, which replace groups. */
  static void update(Path page, List<String> results) throws IOException {
    String text = Files.readString(page);
    Map<String, List<Comparison>> machines = new LinkedHashMap<>();
    TABLE.matcher(text).results().forEach(table -> machines.put(table.group(1), new ArrayList<>()));
    List<Comparison> fresh = null;
    for (String argument : results) {
      if (machines.containsKey(argument)) {
        fresh = machines.get(argument);
      } else if (fresh != null && Files.isRegularFile(Path.of(argument))) {
        fresh.addAll(readJson(Path.of(argument)));
      } else {
        throw new IllegalArgumentException(
            "%s is neither one of the machines %s nor a file after one"
                .formatted(argument, machines.keySet()));
      }
    }
    for (var machine : machines.entrySet()) {
      Path file = page.resolveSibling("performance").resolve(machine.getKey() + ".tsv");
      write(file, replacingGroups(read(file), machine.getValue()));
      machine.setValue(read(file)); // as rounded, so that writing the page again changes nothing
    }
    Files.writeString(page.resolveSibling("performance.svg"), Chart.of(machines));
    Files.writeString(
        page,
        TABLE
            .matcher(text)
            .replaceAll(table ->
                Matcher.quoteReplacement(
                    "<!-- bench %s -->\n%s\n<!-- end -->"
                        .formatted(
                            table.group(1),
                            ResultsTable.of(machines.getOrDefault(table.group(1), List.of()))))));
  }

  /** Of two results for one case and peer, the later counts. */
  private static List<Comparison> replacingGroups(List<Comparison> old, List<Comparison> fresh) {
    List<String> groups = fresh.stream().map(Comparison::group).distinct().toList();
    Map<List<String>, Comparison> rows = new LinkedHashMap<>();
    Stream.concat(old.stream().filter(row -> !groups.contains(row.group())), fresh.stream())
        .forEach(row -> rows.put(List.of(row.group(), row.name(), row.device(), row.peer()), row));
    List<String> order = List.copyOf(Bench.groups().keySet());
    return rows.values().stream()
        .sorted((a, b) -> order.indexOf(a.group()) - order.indexOf(b.group()))
        .toList();
  }

  /** Lines that are no results, such as a driver's warnings, are passed over. */
  private static List<Comparison> readJson(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith("{"))
        .map(line -> Run.JSON.readValue(line, Comparison.class))
        .toList();
  }

  private static List<Comparison> read(Path file) throws IOException {
    List<Comparison> rows = new ArrayList<>();
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      if (!line.equals(HEADER)) {
        String[] cells = line.split("\t", -1);
        double millis = Double.parseDouble(cells[4]);
        double peerMillis = millis * Double.parseDouble(cells[5]);
        double target = Double.parseDouble(cells[6]);
        rows.add(
            new Comparison(cells[0], cells[1], cells[2], cells[3], millis, peerMillis, target));
      }
    }
    return rows;
  }

  private static void write(Path file, List<Comparison> rows) throws IOException {
    List<String> lines = new ArrayList<>(List.of(HEADER));
    for (Comparison row : rows) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%s\t%s\t%s\t%s\t%.4g\t%.4g\t%.4g",
              row.group(),
              row.name(),
              row.device(),
              row.peer(),
              row.kilnMillis(),
              row.speed(),
              row.target()));
    }
    Files.write(file, lines);
  }
}
