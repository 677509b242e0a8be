package dev.kiln.internal.threads;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Copies of memory at the speed of a GPU's link, which one core cannot reach. */
public final class Copies {
  private static final MemorySegment.Scope FOREVER = Arena.global().scope();

  /** Below this, the JVM's own copy is done before a native call is. */
  private static final long LEAST_NATIVE = 32 << 10;

  /**
   * Helpers that spin get small pieces, since a device reads fresh bytes faster from many cores'
   * caches than from a few. Those that have to be woken are worth only large ones.
   */
  private static final long LEAST_PIECE = Crew.SPINS ? 32 << 10 : 256 << 10;

  private static final long LONGEST_PIECE = Crew.SPINS ? 128 << 10 : 256 << 10;

  private Copies() {}

  /** Copies all of {@code from} to the start of {@code to}. */
  public static void copy(MemorySegment from, MemorySegment to) {
    copy(from, to, FOREVER);
  }

  /** The same, where the caller knows that memory of the scope {@code kept} stays open. */
  public static void copy(MemorySegment from, MemorySegment to, MemorySegment.Scope kept) {
    long bytes = from.byteSize();
    if (bytes < LEAST_NATIVE) {
      MemorySegment.copy(from, 0, to, 0, bytes);
      return;
    }
    boolean shared = bytes >= 4 * LEAST_PIECE;
    MemorySegment source = shared ? Crew.lend(from) : from;
    MemorySegment target = shared ? Crew.lend(to) : to;
    boolean inC =
        suitsC(source, kept)
            && suitsC(target, kept)
            && !to.isReadOnly()
            && Memmove.isReadyFor(bytes);
    long piece =
        shared ? Math.clamp(bytes / (4L * Crew.size()), LEAST_PIECE, LONGEST_PIECE) & -4096 : bytes;
    Crew.run(
        Math.toIntExact(Math.ceilDiv(bytes, piece)),
        part -> {
          long at = part * piece;
          long size = Math.min(piece, bytes - at);
          if (inC) {
            Memmove.copy(source.asSlice(at, size), target.asSlice(at));
          } else {
            MemorySegment.copy(source, at, target, at, size);
          }
        });
  }

  /**
   * A native call makes the closing of its memory fail, and crashes on a mapped file that shrank.
   * Java's copy throws in both cases.
   */
  private static boolean suitsC(MemorySegment memory, MemorySegment.Scope kept) {
    return !memory.isNative()
        || (!memory.isMapped() && (memory.scope().equals(FOREVER) || memory.scope().equals(kept)));
  }
}
