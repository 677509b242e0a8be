package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** Some installed drivers and an empty cache, on which {@link DevicePrinter} is run. */
record Machine(ChildJvm jvm, Path cache) {
  static Machine with(Object... drivers) throws IOException {
    Path cache = TestDriver.scratch();
    ChildJvm jvm =
        ChildJvm.of(DevicePrinter.class)
            .drivers(drivers)
            .option("-XX:TieredStopAtLevel=1")
            .env("KILN_CACHE_DIR", cache.toString());
    return new Machine(jvm, cache);
  }

  Machine env(String name, Object value) {
    jvm.env(name, value.toString());
    return this;
  }

  String run(String... arguments) {
    ChildJvm.Result result = jvm.run(arguments);
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output();
  }

  static long pid(String output) {
    String line = output.lines().filter(l -> l.startsWith("pid ")).findFirst().orElseThrow();
    return Long.parseLong(line.substring(4));
  }
}
