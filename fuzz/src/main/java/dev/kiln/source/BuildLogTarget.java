package dev.kiln.source;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.fuzz.Target;
import java.util.List;

/** Any log of a driver's is rewritten, to a text in proportion to it. */
public final class BuildLogTarget implements Target {
  private final Expansion expansion =
      Source.of("k.cl", "\tint é = 1;\n#line 40 \"other.h\"\n" + "😀 x".repeat(200)).expand();

  @Override
  public List<byte[]> seeds() {
    return texts(
        "k.cl:1:6: error: bad\n\tint é = 1;\n     ^~~\n1 error generated.\n\0",
        "warning: other.h:40:300 <Spelling=k.cl:1:1>: odd\nDevice x failed to build the program",
        "Compilation started\n<kernel>:4:2: note: here\ninput.cl:9:0: fatal error: gone\nDone.");
  }

  @Override
  public void check(byte[] input) {
    String log = new String(input, UTF_8);
    String explained = expansion.explain(log);
    require(explained.length() <= log.length() + 500 * log.lines().count(), "a log stays short");
    require(explained.indexOf(0) < 0 && !explained.endsWith("\n"), "a log is plain lines");
  }
}
