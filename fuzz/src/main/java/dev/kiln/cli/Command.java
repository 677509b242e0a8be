package dev.kiln.cli;

import static dev.kiln.fuzz.Target.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.cli.io.Printer;
import dev.kiln.cli.io.Session;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.util.Map;
import java.util.stream.Stream;

/** A run of the command in this JVM, and what it left behind. */
record Command(int exitCode, String out, String err) {
  static Command run(Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var session =
        new Session(
            Channels.newChannel(InputStream.nullInputStream()),
            new Printer(out),
            new PrintStream(err, true, UTF_8),
            false,
            false,
            Map.of());
    int exitCode = Main.run(session, Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Command(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  String results() {
    require(exitCode == 0, "it succeeds, but it said " + err);
    return out;
  }

  void isRefused(String reason) {
    require(exitCode != 0, "it is refused, but it printed " + out);
    require(
        err.contains(reason) && !err.contains("--verbose") && !err.contains("out of memory"),
        "'%s' is the reason in %s".formatted(reason, err));
  }
}
