package dev.kiln.parallel.run;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.parallel.Body;
import dev.kiln.parallel.device.KeptData;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scope's kept data, and the context that it is in. Its monitor orders the scope's calls. */
public final class Residence {
  /** After this many moves, the data stays where it is, so that two bodies cannot fight over it. */
  private static final int MOST_MOVES = 8;

  final KeptData data;

  /** Null while the host's data is the one that counts. */
  private @Nullable Context context;

  private final List<Context> opened = new ArrayList<>(1);
  private int moves;
  private boolean isClosed;

  public Residence(Object... data) {
    this.data = new KeptData(data);
  }

  void checkOpen() {
    if (isClosed) {
      throw new IllegalStateException("the scope is closed");
    }
  }

  @Nullable Context context() {
    return context;
  }

  boolean isSettled() {
    return moves >= MOST_MOVES;
  }

  /** A context of the scope's own, or the one that the data is in. */
  Context contextOn(Device device) {
    if (context != null && context.device().equals(device)) {
      return context;
    }
    for (Context own : opened) {
      if (own.device().equals(device)) {
        return own;
      }
    }
    opened.add(Context.open(device));
    return opened.getLast();
  }

  /** Gets ready for a call in a context, or with null on the JVM. */
  void moveTo(@Nullable Context target) {
    if (context != null && !context.equals(target)) {
      data.withdraw();
      data.drop();
      moves++;
    }
    context = target;
  }

  /** Whether a call was just like an earlier one on a device, and so has been queued as that. */
  public synchronized boolean repeat(
      Body body, boolean relaxed, int dimensions, long width, long height, long depth) {
    return BodyHistory.of(body).remembers
        && data.repeat(body, relaxed, dimensions, width, height, depth);
  }

  public synchronized void finish() {
    checkOpen();
    if (context != null) {
      context.finish();
    }
  }

  public synchronized void fetch(Object kept) {
    checkOpen();
    data.fetch(kept);
  }

  /** If the scope has named its context, the data goes there now and not on first use. */
  public synchronized void send(Object kept, @Nullable Context named) {
    checkOpen();
    if (named != null) {
      moveTo(named);
    }
    data.send(kept, named);
  }

  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try {
      data.withdraw();
    } finally {
      data.drop();
      opened.forEach(Context::close);
    }
  }
}
