package dev.kiln.bench;

import dev.kiln.Device;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jocl.cl_mem;

/**
 * An array to and from a buffer as an expert moves it in JOCL: through a mapping where the device
 * shares the host's memory, and else through two pinned blocks, one copied while the other travels.
 */
final class ExpertTransfer {
  private static final long LEAST_PIECE = 512 << 10;
  private static final long LONGEST_PIECE = 4 << 20;

  private final List<PinnedJocl> blocks;
  private final boolean inPlace;
  private final cl_mem buffer;
  private final long bytes;
  private final long piece;

  ExpertTransfer(Jocl cl, Device device, long bytes) {
    this.bytes = bytes;
    inPlace = device.capabilities().unifiedMemory();
    piece = inPlace ? bytes : Math.min(bytes, Math.clamp(bytes / 8, LEAST_PIECE, LONGEST_PIECE));
    var first = new PinnedJocl(cl.withAnotherQueue(), piece, inPlace);
    if (inPlace) {
      blocks = List.of(first);
      buffer = first.onDevice;
      first.toDevice(false);
    } else {
      blocks = List.of(first, new PinnedJocl(cl.withAnotherQueue(), piece, false));
      buffer = cl.buffer(bytes);
    }
  }

  void upload(MemorySegment array) {
    for (long at = 0; at < bytes; at += piece) {
      PinnedJocl block = blockFor(at);
      if (inPlace) {
        block.toHost(false);
      }
      if (inPlace || at >= 2 * piece) {
        block.await();
      }
      MemorySegment.copy(array, at, block.onHost(), 0, lengthAt(at));
      if (inPlace) {
        block.toDevice(true);
      } else {
        block.write(buffer, at, lengthAt(at));
      }
    }
    blocks.subList(0, bytes > piece ? 2 : 1).forEach(PinnedJocl::await);
  }

  void download(MemorySegment array) {
    ask(0);
    for (long at = 0; at < bytes; at += piece) {
      ask(at + piece);
      PinnedJocl block = blockFor(at);
      block.await();
      MemorySegment.copy(block.onHost(), 0, array, at, lengthAt(at));
      block.toDevice(false);
    }
  }

  private void ask(long at) {
    if (at < bytes && inPlace) {
      blockFor(at).toHost(true);
    } else if (at < bytes) {
      blockFor(at).read(buffer, at, lengthAt(at));
    }
  }

  private PinnedJocl blockFor(long at) {
    return blocks.get((int) (at / piece % blocks.size()));
  }

  private long lengthAt(long at) {
    return Math.min(piece, bytes - at);
  }
}
