package dev.kiln.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.cli.io.CommandFailure;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A parser or other code that takes input, and what must hold whatever it is given. */
public interface Target {
  /** Ordinary inputs, from which others are bred. */
  List<byte[]> seeds() throws IOException;

  /** Throws if the parser mishandles the input. A refusal that gives its reason is no fault. */
  void check(byte[] input) throws IOException;

  static List<byte[]> texts(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }

  static void require(boolean holds, String property) {
    if (!holds) {
      throw new AssertionError("it is not so that " + property);
    }
  }

  /** A refusal must speak for itself, and not pass on the words of a stray exception. */
  static void requireReason(Exception refusal) {
    String reason = CommandFailure.reason(refusal);
    if (reason.isBlank()
        || reason.equals(refusal.toString())
        || refusal instanceof NumberFormatException) {
      throw new AssertionError("a refusal gives no reason", refusal);
    }
  }
}
