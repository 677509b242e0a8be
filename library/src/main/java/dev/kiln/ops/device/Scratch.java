package dev.kiln.ops.device;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Type;
import dev.kiln.ops.tree.Kind;
import dev.kiln.ops.work.Data;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The buffers and views that one pass makes, and its copies to and from them. */
final class Scratch implements AutoCloseable {
  final Context context;
  private final List<Buffer<?>> made = new ArrayList<>();

  Scratch(Context context) {
    this.context = context;
  }

  Buffer<?> allocate(Kind kind, long length) {
    return keep(context.allocateUninitialized(kind.type(), length));
  }

  Buffer<?> zeros(Kind kind, long length) {
    return keep(context.allocate(kind.type(), length));
  }

  /** A view, which gives its driver object back with the rest. */
  Buffer<?> slice(Buffer<?> buffer, long from, long count) {
    return from == 0 && count == buffer.length() ? buffer : keep(buffer.slice(from, count));
  }

  /** A view as the unsigned integers of the same width. */
  Buffer<?> bits(Buffer<?> buffer, Kind kind) {
    return kind.isFloating() ? keep(buffer.as(kind.unsigned().type())) : buffer;
  }

  private Buffer<?> keep(Buffer<?> buffer) {
    made.add(buffer);
    return buffer;
  }

  /** Whether kernels can use the data where it is. */
  static boolean isUsable(Data data) {
    return data instanceof Data.Resident(_, Buffer<?> buffer)
        && buffer.byteOffset() % buffer.context().device().capabilities().baseAlignment() == 0;
  }

  /** All of the data, in a buffer that kernels can use. */
  Buffer<?> whole(Data data) {
    if (isUsable(data)) {
      return ((Data.Resident) data).buffer();
    }
    Buffer<?> copy = allocate(data.kind(), data.length());
    copyIn(data, 0, data.length(), copy);
    return copy;
  }

  /** Undoes {@link #whole}, once kernels have changed the buffer. */
  void putBack(Buffer<?> whole, Data data) {
    if (!isUsable(data)) {
      copyOut(whole, data.length(), data, 0);
    }
  }

  static void copyIn(Data data, long from, long count, Buffer<?> target) {
    switch (data) {
      case Data.Host host -> target.slice(0, count).write(host.slice(from, count));
      case Data.Resident(_, Buffer<?> buffer) ->
          copy(buffer.slice(from, count), target.slice(0, count));
    }
  }

  static void copyOut(Buffer<?> source, long count, Data data, long to) {
    switch (data) {
      case Data.Host host -> source.slice(0, count).read(host.slice(to, count));
      case Data.Resident(_, Buffer<?> buffer) ->
          copy(source.slice(0, count), buffer.slice(to, count));
    }
  }

  static void copy(Buffer<?> from, Buffer<?> to) {
    from.as(Type.UCHAR).copyTo(to.as(Type.UCHAR));
  }

  /** Waits for a small buffer's elements, as words. */
  static long[] words(Buffer<?> buffer, Kind kind) {
    Data.Host host = Data.allocate(kind, buffer.length());
    buffer.read(host.memory());
    long[] words = new long[(int) buffer.length()];
    // Until the JIT has run, reading a segment's elements would take longer than most kernels.
    switch (host.array()) {
      case float[] all -> Arrays.setAll(words, i -> Double.doubleToRawLongBits(all[i]));
      case double[] all -> Arrays.setAll(words, i -> Double.doubleToRawLongBits(all[i]));
      case long[] all -> System.arraycopy(all, 0, words, 0, all.length);
      case null, default -> Arrays.setAll(words, i -> kind.get(host.memory(), i));
    }
    return words;
  }

  @Override
  public void close() {
    made.reversed().forEach(Buffer::close);
  }
}
