package dev.kiln.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Also covers {@code kiln cache}, on what the builds store. */
class BuildCommandTest {
  @TempDir Path folder;
  private Path header;
  private Path file;

  @BeforeEach
  void writeTree() throws IOException {
    Path headers = Files.createDirectory(folder.resolve("my headers"));
    header = Files.writeString(headers.resolve("type.h"), "\uFEFF#define T float\r\n");
    file =
        Files.writeString(
            folder.resolve("scale \"x\".cl"),
            "#include <type.h>\nkernel void NAME(global const T* x, uint n) { x[0] == SUM; }\n");
  }

  private Kiln.Result child(Object... args) {
    // The verdicts on drivers would be entries too.
    return Kiln.with(args)
        .env("KILN_CACHE_DIR", folder.resolve("cache"))
        .env("KILN_PROBE", "off")
        .runAsChild();
  }

  private Kiln.Result build() {
    return child(
            "build", file, "-I", header.getParent(), "-DNAME=scale", "-D", "SUM=1 + 2", "--json")
        .exitedWith(0);
  }

  @Test
  void build_isColdThenWarmUntilAHeaderChanges() throws IOException {
    Kiln.Result cold = build();
    assertThat(cold.out())
        .hasLineCount(1)
        .startsWith("{\"file\":\"" + folder + "/scale \\\"x\\\".cl\",\"origin\":\"compiled\",")
        .contains(
            "\"kernels\":[{\"name\":\"scale\",\"parameters\":[{\"name\":\"x\",\"kind\":\"global\","
                + "\"type\":\"float\",\"access\":\"read\"},{\"name\":\"n\"");
    Kiln.Result warm = build();
    assertThat(warm.out()).contains("\"origin\":\"disk\"", "\"type\":\"float\"");
    assertThat(List.of(cold.err(), warm.err())).allMatch(err -> err.contains(file + ":2:"));
    Files.writeString(header, "#define T int\n");
    assertThat(build().out()).contains("\"origin\":\"compiled\"", "\"type\":\"int\"");
  }

  @Test
  void build_pastABadFile_buildsTheRestAndKeepsStandardOutputClean() throws IOException {
    Path bad = Files.writeString(folder.resolve("bad.cl"), "\nkernel void k() { missing = 1; }");
    Path good = Files.writeString(folder.resolve("good.cl"), "kernel void k() {}");
    Kiln.Result result = child("build", bad, file, good, good, "--json").exitedWith(1);
    assertThat(result.out().lines()).hasSize(2).allMatch(line -> line.startsWith("{\"file\":"));
    assertThat(result.out()).containsSubsequence("\"compiled\"", "\"disk\"");
    assertThat(result.err())
        .contains(bad + ":2:19: error:", "missing = 1;", "type.h", "2 of 4 files did not build");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "absent.cl | no such file",
        ". | not a regular file",
        "-D1x=2 | -D 1x=2",
        "--option=-DX | -D on the command line",
        "--option=-w --option=-Werror | contradict",
        "--device=java | needs an OpenCL device"
      })
  void build_withBadInput_namesIt(String args, String message) {
    Object[] all = Stream.concat(Stream.of("build", file), Stream.of(args.split(" "))).toArray();
    assertThat(Kiln.with(all).run().exitedWith(2).err()).contains(message);
  }

  @Test
  void cache_listsVerifiesPrunesAndClears() throws IOException {
    build();
    assertThat(child("cache", "list").exitedWith(0).out()).contains(file + " for ", "1 entry");
    assertThat(child("cache", "prune", "--max-size", "1.5g").out()).contains("removed 0 entries");
    try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
      Files.writeString(files.filter(f -> f.toString().endsWith(".kiln")).findAny().get(), "x");
    }
    assertThat(child("cache", "verify", "--json").exitedWith(1).out()).contains("\"intact\":false");
    assertThat(child("cache", "prune").exitedWith(0).out()).contains("removed 1 entry");
    build();
    assertThat(child("cache", "clear").exitedWith(0).out()).contains("removed 1 entry");
    assertThat(child("cache", "verify", "--json").exitedWith(0).out()).contains("\"entries\":[]");
  }

  @Test
  void cache_withABadSize_removesNothing() {
    assertThat(Kiln.with("cache", "prune", "--max-size=-1").run().exitedWith(2).err())
        .contains("'-1'");
    Kiln.with("cache", "clear", "--max-size=1G").run().exitedWith(2);
  }
}
