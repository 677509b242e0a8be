package dev.kiln;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A build of {@code stub.c}, which records the processes that load it or open a context. */
record StubDriver(Path library, Path log) {
  static StubDriver named(String name, String... defines) throws IOException {
    Path log = Files.createFile(TestDriver.scratch().resolve("log"));
    List<String> all = new ArrayList<>(List.of(defines));
    all.addAll(List.of("NAME=\"" + name + "\"", "LOG=\"" + log + "\""));
    return new StubDriver(TestDriver.compile("stub.c", all.toArray(String[]::new)), log);
  }

  /** The processes in which {@code load} or {@code context} has happened. */
  List<Long> processes(String event) throws IOException {
    return Files.readAllLines(log).stream()
        .filter(line -> line.startsWith(event))
        .map(line -> Long.valueOf(line.substring(event.length() + 1)))
        .distinct()
        .toList();
  }

  @Override
  public String toString() {
    return library.toString();
  }
}
