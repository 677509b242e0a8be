package dev.kiln.internal.store;

import static dev.kiln.fuzz.Target.require;

import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** Only a file that is exactly as it was written is taken, and every payload comes back. */
public final class EntryTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return List.of(EntryFormat.encode(1, "key", new byte[] {1, 2, 3}));
  }

  @Override
  public void check(byte[] input) throws IOException {
    byte[] written = EntryFormat.encode(7, "key", input);
    var expected = new EntryFormat.Decoded(7, "key", ByteBuffer.wrap(input));
    require(expected.equals(EntryFormat.decode(written)), "an entry reads back");
    written[Math.floorMod(Arrays.hashCode(input), written.length)] ^= 1;
    require(EntryFormat.decode(written) == null, "a flipped bit is noticed");

    EntryFormat.Decoded forged;
    try (var in = new FileInputStream(Fixtures.file("entry", withChecksum(input)).toFile())) {
      forged = EntryFormat.read(in);
    }
    require(
        forged == null || forged.payload().remaining() <= input.length - EntryFormat.HEADER_BYTES,
        "a payload lies within its file");
  }

  /** No fuzzer guesses a checksum, so the lengths behind it would go untried. */
  private static byte[] withChecksum(byte[] input) {
    if (input.length < EntryFormat.HEADER_BYTES) {
      return input;
    }
    var crc = new CRC32C();
    crc.update(input, 12, input.length - 12);
    return ByteBuffer.wrap(input.clone()).putInt(8, (int) crc.getValue()).array();
  }
}
