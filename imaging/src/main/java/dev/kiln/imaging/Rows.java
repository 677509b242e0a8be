package dev.kiln.imaging;

import dev.kiln.Type;
import java.util.Arrays;

/**
 * The rows of a stack, each made when it is asked for, and kept until one that lies so many planes
 * or rows away takes its place. Each thread needs its own.
 *
 * @param <A> a Java array
 */
class Rows<A> {
  /** Does something with the row at a place. */
  interface Action<A> {
    void apply(int z, int y, A row);
  }

  /** So many shifted rows can be in use at once. */
  static final int AT_ONCE = 4;

  final int length;
  private final Type<A> type;
  private final int planes;
  private final int rows;
  private final Action<A> maker;
  private final Object[] kept;
  private final long[] places;
  private final Object[] shifted = new Object[AT_ONCE + 1];
  private int turn;

  Rows(Type<A> type, int length, int planes, int rows, Action<A> maker) {
    this.type = type;
    this.length = length;
    this.planes = planes;
    this.rows = rows;
    this.maker = maker;
    kept = new Object[Math.multiplyExact(planes, rows)];
    places = new long[kept.length];
    Arrays.fill(places, Long.MIN_VALUE);
  }

  /** The row at a place, which the caller must not change unless it is the last to use it. */
  A at(int z, int y) {
    int slot = Math.floorMod(z, planes) * rows + Math.floorMod(y, rows);
    long place = place(z, y);
    A row = made(kept, slot, length);
    if (places[slot] != place) {
      maker.apply(z, y, row);
      places[slot] = place;
    }
    return row;
  }

  static long place(int z, int y) {
    return ((long) z << Integer.SIZE) + y;
  }

  /** A copy of part of a row, since the JIT vectorises a loop only if it has one index. */
  final A shifted(A row, int from, int count) {
    turn = (turn + 1) % AT_ONCE;
    A part = made(shifted, turn, length);
    System.arraycopy(row, from, part, 0, count);
    return part;
  }

  /** An array as long as a row, for the caller's own use. */
  final A spare() {
    return made(shifted, AT_ONCE, length);
  }

  @SuppressWarnings("unchecked") // They hold nothing else.
  private A made(Object[] arrays, int slot, int size) {
    if (arrays[slot] == null) {
      arrays[slot] = type.newArray(size);
    }
    return (A) arrays[slot];
  }
}
