package dev.kiln.cli;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes TIFF files that no encoder would. */
final class Tiff {
  /** The header and 16 bytes of pixels come before the first directory. */
  static final int FIRST = 24;

  static final int LONG = 4;

  record Entry(int tag, int type, int count, int value) {}

  private Tiff() {}

  /** A grey page of 4x4 pixels, with entries added or replaced. */
  static byte[] page(int next, Entry... changes) {
    var entries = new TreeMap<Integer, Entry>();
    int[] plain = {256, 4, 257, 4, 258, 8, 259, 1, 262, 1, 273, 8, 277, 1, 278, 4, 279, 16};
    for (int i = 0; i < plain.length; i += 2) {
      entries.put(plain[i], new Entry(plain[i], LONG, 1, plain[i + 1]));
    }
    for (Entry change : changes) {
      entries.put(change.tag, change);
    }
    return directory(next, entries.values().toArray(Entry[]::new));
  }

  static byte[] directory(int next, Entry... entries) {
    ByteBuffer out = ByteBuffer.allocate(6 + 12 * entries.length).order(ByteOrder.LITTLE_ENDIAN);
    out.putShort((short) entries.length);
    for (Entry entry : entries) {
      out.putShort((short) entry.tag)
          .putShort((short) entry.type)
          .putInt(entry.count)
          .putInt(entry.value);
    }
    return out.putInt(next).array();
  }

  static byte[] file(Stream<byte[]> directories) {
    var out = new ByteArrayOutputStream();
    out.writeBytes(Arrays.copyOf(new byte[] {'I', 'I', '*', 0, FIRST}, FIRST));
    directories.forEach(out::writeBytes);
    return out.toByteArray();
  }
}
