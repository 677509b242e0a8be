package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/** Queries on one OpenCL object. A query that the driver refuses is absent. For one thread. */
public final class Query {
  private final Driver driver;
  private final Call call;
  private final long[] arguments;
  private int status;

  /** Queries through a {@code clGet...Info} call, whose leading arguments are {@code subject}. */
  public Query(Driver driver, Call call, long... subject) {
    this.driver = driver;
    this.call = call;
    this.arguments = Arrays.copyOf(subject, subject.length + 4);
  }

  /** The driver's answer to the first query that it refused, or success. */
  public int status() {
    return status;
  }

  private boolean ask(int name, long room, long value, long size) {
    int at = arguments.length - 4;
    arguments[at] = name;
    arguments[at + 1] = room;
    arguments[at + 2] = value;
    arguments[at + 3] = size;
    int answer = (int) driver.call(call, arguments);
    status = status == Cl.SUCCESS ? answer : status;
    return answer == Cl.SUCCESS;
  }

  /** A value of any length. */
  public Optional<byte[]> bytes(int name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      if (!ask(name, 0, 0, size.address())) {
        return Optional.empty();
      }
      MemorySegment value = arena.allocate(size.get(JAVA_LONG, 0), 8);
      return value.byteSize() == 0 || ask(name, value.byteSize(), value.address(), size.address())
          ? Optional.of(value.toArray(JAVA_BYTE))
          : Optional.empty();
    }
  }

  /** A 32-bit unsigned or 64-bit number. */
  public OptionalLong number(int name) {
    try (Arena arena = Arena.ofConfined()) {
      long value = arena.allocate(2 * Long.BYTES, Long.BYTES).address();
      long size = value + Long.BYTES;
      if (!ask(name, Long.BYTES, value, size)) {
        return OptionalLong.empty();
      }
      return OptionalLong.of(
          Native.MEMORY.get(JAVA_LONG, size) == Integer.BYTES
              ? Integer.toUnsignedLong(Native.MEMORY.get(JAVA_INT, value))
              : Native.MEMORY.get(JAVA_LONG, value));
    }
  }

  /** An array of {@code size_t} or of handles; empty if absent. */
  public long[] sizes(int name) {
    byte[] bytes = bytes(name).orElse(new byte[0]);
    long[] sizes = new long[bytes.length / Long.BYTES];
    MemorySegment.copy(
        bytes, 0, MemorySegment.ofArray(sizes), JAVA_BYTE, 0, sizes.length * Long.BYTES);
    return sizes;
  }

  /** A string, up to its first NUL and not trimmed. */
  public Optional<String> text(int name) {
    byte[] bytes = bytes(name).orElse(null);
    if (bytes == null) {
      return Optional.empty();
    }
    int length = 0;
    while (length < bytes.length && bytes[length] != 0) {
      length++;
    }
    return Optional.of(new String(bytes, 0, length, UTF_8));
  }
}
