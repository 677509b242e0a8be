package dev.kiln.cli.run;

import dev.kiln.cli.Kiln;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the kernels in kernels.cl. */
final class Runs {
  static final Path FIXTURES = Kiln.ROOT.resolve("cli/src/test/resources/dev/kiln/cli/run");

  private Runs() {}

  /** Takes words between spaces, then arguments as they are. */
  static Kiln.Result run(String words, Object... more) {
    Stream<Object> start = Stream.of("run", FIXTURES.resolve("kernels.cl"), "-DFACTOR=10");
    return Kiln.with(
            Stream.of(start, Stream.of(words.split(" ")), Stream.of(more))
                .flatMap(part -> part)
                .toArray())
        .run();
  }

  static String out(String words, Object... more) {
    return run(words, more).exitedWith(0).out();
  }

  /** The message for bad input. */
  static String refusal(String words, Object... more) {
    return run(words, more).exitedWith(2).err();
  }
}
