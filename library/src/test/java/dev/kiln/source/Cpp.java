package dev.kiln.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** gcc's preprocessor, as the judge of what a text means. */
final class Cpp {
  private Cpp() {}

  /** The file's tokens with single spaces between the words, or empty if cpp refuses it. */
  static Optional<String> run(Path file, List<String> options)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of("cpp", "-P", "-undef", "-nostdinc", "-Wfatal-errors"));
    command.addAll(options);
    command.add(file.toString());
    Process cpp =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String output = new String(cpp.getInputStream().readAllBytes(), UTF_8);
    return cpp.waitFor() == 0
        ? Optional.of(output.replaceAll("#pragma clang .*", "").replaceAll("\\s+", " ").strip())
        : Optional.empty();
  }

  /** What a driver with these options makes of the source, with no header within its reach. */
  static Optional<String> run(Source source, List<String> driver)
      throws IOException, InterruptedException {
    String text;
    try {
      text = source.expand().text();
    } catch (SourceException e) {
      if (e.getMessage().contains("limit") && !e.getMessage().contains("nesting of includes")) {
        throw e;
      }
      return Optional.empty();
    }
    assertThat(text).doesNotContainPattern("(?m)^#include (?!\"no.h)");
    Path file = Files.createTempFile("expanded", ".cl");
    try {
      return run(Files.writeString(file, text), driver);
    } finally {
      Files.delete(file);
    }
  }
}
