package dev.kiln.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The names and bytes of entry files, as {@link Store} describes them. */
final class EntryFormat {
  static final String SUFFIX = ".kiln";
  static final int HEADER_BYTES = 24;
  private static final int MAGIC = 0x4b494c4e;
  private static final int LAYOUT = 1;
  private static final int CHECKED_FROM = 12;
  private static final int NAME_DIGITS = 16;

  /** An intact entry. */
  record Decoded(int version, String key, ByteBuffer payload) {}

  private EntryFormat() {}

  /** FNV-1a, which unlike a MessageDigest costs a cold JVM nothing. A collision is only a miss. */
  static String fileName(String key) {
    long hash = 0xcbf29ce484222325L;
    for (byte b : key.getBytes(UTF_8)) {
      hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
    }
    return HexFormat.of().toHexDigits(hash) + SUFFIX;
  }

  /** Whether {@code name} is 16 hex digits and then {@code suffix}. */
  static boolean isOwnName(String name, String suffix) {
    return name.length() == NAME_DIGITS + suffix.length()
        && name.endsWith(suffix)
        && name.chars().limit(NAME_DIGITS).allMatch(HexFormat::isHexDigit);
  }

  static byte[] encode(int version, String key, byte[] payload) {
    byte[] keyBytes = key.getBytes(UTF_8);
    byte[] file = new byte[HEADER_BYTES + keyBytes.length + payload.length];
    ByteBuffer out = ByteBuffer.wrap(file).putInt(MAGIC).putInt(LAYOUT).putInt(0).putInt(version);
    out.putInt(keyBytes.length).putInt(payload.length).put(keyBytes).put(payload);
    out.putInt(8, checksum(file));
    return file;
  }

  /** Decodes a file, of which only the header is read unless that gives the file's length. */
  static @Nullable Decoded read(FileInputStream in) throws IOException {
    byte[] header = new byte[HEADER_BYTES];
    if (in.readNBytes(header, 0, HEADER_BYTES) < HEADER_BYTES) {
      return null;
    }
    ByteBuffer lengths =
        ByteBuffer.wrap(header, HEADER_BYTES - 2 * Integer.BYTES, 2 * Integer.BYTES);
    int rest = in.available();
    if ((long) lengths.getInt() + lengths.getInt() != rest) {
      return null;
    }
    byte[] file = Arrays.copyOf(header, HEADER_BYTES + rest);
    return in.readNBytes(file, HEADER_BYTES, rest) == rest ? decode(file) : null;
  }

  /** Returns null unless every byte is as it was written. */
  static @Nullable Decoded decode(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file);
    if (file.length < HEADER_BYTES
        || in.getInt() != MAGIC
        || in.getInt() != LAYOUT
        || in.getInt() != checksum(file)) {
      return null;
    }
    int version = in.getInt();
    int keyLength = in.getInt();
    int payloadLength = in.getInt();
    if (keyLength < 0 || payloadLength < 0 || (long) keyLength + payloadLength != in.remaining()) {
      return null;
    }
    int payloadStart = HEADER_BYTES + keyLength;
    String key = new String(Arrays.copyOfRange(file, HEADER_BYTES, payloadStart), UTF_8);
    return new Decoded(version, key, in.slice(payloadStart, payloadLength));
  }

  private static int checksum(byte[] file) {
    var crc = new CRC32C();
    crc.update(file, CHECKED_FROM, file.length - CHECKED_FROM);
    return (int) crc.getValue();
  }
}
