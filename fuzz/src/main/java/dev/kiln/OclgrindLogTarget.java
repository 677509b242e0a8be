package dev.kiln;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import java.io.IOException;
import java.util.List;

/** Each report in a log is counted once, whatever it holds. */
public final class OclgrindLogTarget implements Target {
  private final List<Expansion> sources = List.of(Source.of("k.cl", "a\nb\n").expand());

  @Override
  public List<byte[]> seeds() {
    String report =
        """
        Read-write data race at global memory address 0x1000000000004
        \tKernel: k
        \tFirst entity:  Global(1,0,0) Local(0,0,0) Group(1,0,0)
        \t  store i32 %0
        \tAt line 2 (column 1) of k.cl:
        \tSecond entity: Group(0,0,0)
        \tAt line 1 of input.cl:

        """;
    return texts(report, report + report);
  }

  @Override
  public void check(byte[] input) throws IOException {
    long headings =
        new String(input, UTF_8)
            .lines()
            .filter(line -> !line.isEmpty() && !Character.isWhitespace(line.charAt(0)))
            .count();
    var findings = OclgrindLog.read(Fixtures.file("log", input), _ -> sources);
    require(
        findings.stream().mapToLong(KernelCheck.Finding::count).sum() == headings,
        "each report counts");
  }
}
