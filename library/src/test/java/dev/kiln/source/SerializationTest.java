package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("once")
class SerializationTest {
  private static Source copyOf(Source source) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(source);
    }
    return (Source)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @Test
  void aCopyNeedsNoFilesAndExplainsLogsAlike(@TempDir Path folder) throws Exception {
    Path header = Files.writeString(folder.resolve("a.h"), "#pragma once\nint f() { return y; }\n");
    Path main = Files.writeString(folder.resolve("main.cl"), "#include \"a.h\"\nint n = N;\n");
    Source source =
        Source.file(main)
            .define("N", 3)
            .options(BuildOptions.parse("-cl-std=CL1.2", "-cl-fast-relaxed-math", "-Wall"));
    Expansion original = source.expand();
    Source copy = copyOf(source);
    Files.delete(header);
    Files.delete(main);

    assertThat(copy.name()).isEqualTo(source.name());
    assertThat(copy.options()).isEqualTo(source.options());
    assertThat(copy.expand().digest()).isEqualTo(original.digest());
    assertThat(copyOf(copy.options(BuildOptions.NONE)).expand().text()).isEqualTo(original.text());
    String log = "a.h:2:18: error: no y";
    assertThat(copy.expand().explain(log))
        .isEqualTo(original.explain(log))
        .contains(header.toString(), "int f() { return y; }");
    assertThat(copy.define("M", 4).expand().text()).contains("#define M 4", "return y;");
  }

  @Test
  void aCopyOfAnUncacheableSourceIsNotCached() throws Exception {
    assertThat(copyOf(Source.of("constant char t[] = __TIME__;")).expand().cacheable()).isFalse();
  }
}
