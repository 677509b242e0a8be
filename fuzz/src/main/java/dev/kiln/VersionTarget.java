package dev.kiln;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.fuzz.Target;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The version found is the one that a regular expression finds, and it reads back. */
public final class VersionTarget implements Target {
  private static final Pattern VERSION = Pattern.compile("(?<!\\d)(\\d{1,4})\\.(\\d{1,4})(?!\\d)");

  @Override
  public List<byte[]> seeds() {
    return texts("OpenCL 3.0 CUDA 12.4.131", "OpenCL C2.0", "SPIR-V_1.4 12345.6.7");
  }

  @Override
  public void check(byte[] input) {
    String text = new String(input, UTF_8);
    Optional<Version> expected =
        VERSION
            .matcher(text)
            .results()
            .findFirst()
            .map(m -> new Version(Integer.parseInt(m.group(1)), Integer.parseInt(m.group(2))));
    require(Version.find(text).equals(expected), "the first version is found");
    Version version = Version.parse(text);
    require(Version.parse(version.toString()).equals(version), "a version reads back");
  }
}
