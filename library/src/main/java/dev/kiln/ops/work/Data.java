package dev.kiln.ops.work;

import dev.kiln.Buffer;
import dev.kiln.PinnedBuffer;
import dev.kiln.Type;
import dev.kiln.internal.threads.Crew;
import dev.kiln.ops.tree.Kind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Elements of one kind, on the host or on a device. */
public sealed interface Data {
  Kind kind();

  long length();

  /** The first {@code count} elements. */
  Data first(long count);

  /** Whether the two have a byte in common. */
  boolean overlaps(Data other);

  /** Where it starts, to be compared only with data that it overlaps. */
  long start();

  /**
   * Host memory that any thread may use during the call.
   *
   * @param array the Java array that starts where the memory does, if it is known
   */
  record Host(Kind kind, MemorySegment memory, @Nullable Object array) implements Data {
    @Override
    public long length() {
      return memory.byteSize() / kind.bytes();
    }

    public MemorySegment slice(long from, long count) {
      return memory.asSlice(from * kind.bytes(), count * kind.bytes());
    }

    @Override
    public Host first(long count) {
      return new Host(kind, slice(0, count), array);
    }

    @Override
    public boolean overlaps(Data other) {
      return other instanceof Host host && memory.asOverlappingSlice(host.memory).isPresent();
    }

    @Override
    public long start() {
      return memory.address();
    }
  }

  /** A buffer, whose type has this kind's storage. */
  record Resident(Kind kind, Buffer<?> buffer) implements Data {
    @Override
    public long length() {
      return buffer.length();
    }

    @Override
    public Resident first(long count) {
      return new Resident(kind, buffer.slice(0, count));
    }

    @Override
    public boolean overlaps(Data other) {
      return other instanceof Resident resident && buffer.overlaps(resident.buffer);
    }

    @Override
    public long start() {
      return buffer.byteOffset();
    }
  }

  /** A new Java array. */
  static Host allocate(Kind kind, long length) {
    return ofArray(kind, kind.type().newArray(length));
  }

  /** A Java array with the given words. */
  static Host ofWords(Kind kind, long[] words) {
    Host host = allocate(kind, words.length);
    for (int i = 0; i < words.length; i++) {
      kind.set(host.memory, i, words[i]);
    }
    return host;
  }

  @SuppressWarnings("unchecked") // The array is of the kind's class.
  static Host ofArray(Kind kind, Object array) {
    return new Host(kind, ((Type<Object>) kind.type()).memoryOf(array), array);
  }

  /** Checks what a user passed as the argument that messages call {@code role}. */
  static Data of(Kind kind, @Nullable Object given, String role) {
    if (given != null && given.getClass() == kind.arrayClass()) {
      return ofArray(kind, given);
    }
    if (given instanceof PinnedBuffer<?> pinned) {
      return of(kind, pinned.buffer(), role);
    }
    if (given instanceof Buffer<?> buffer && stores(buffer.type(), kind)) {
      return new Resident(kind, buffer);
    }
    if (given instanceof MemorySegment memory) {
      if (memory.byteSize() % kind.bytes() != 0) {
        throw new IllegalArgumentException(
            "%s has %d bytes, which are not a whole number of %s"
                .formatted(role, memory.byteSize(), kind));
      }
      return new Host(kind, Crew.lend(memory), null);
    }
    Object shown =
        given == null || given instanceof Buffer ? given : given.getClass().getSimpleName();
    throw new IllegalArgumentException(
        "%s must be a %s, a Buffer of %s or a MemorySegment, not %s"
            .formatted(role, kind.arrayClass().getSimpleName(), kind, shown));
  }

  /** Java has no unsigned arrays, so the description decides the sign. */
  private static boolean stores(Type<?> type, Kind kind) {
    return type.lanes() == 1
        && !type.equals(Type.HALF)
        && Kind.of(type).arrayClass() == kind.arrayClass();
  }

  /** This, once it is known that it can be written. */
  default Data writable(String role) {
    if (this instanceof Host host && host.memory.isReadOnly()) {
      throw new IllegalArgumentException(role + " is read-only memory");
    }
    return this;
  }
}
