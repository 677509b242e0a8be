package dev.kiln.array.fourier;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps the tables of recent lengths, which take longer to make than a line to transform. */
final class Tables {
  private static final int MOST = 128;

  /** A table on a device keeps its context open, so none is kept for long. */
  private static final long SECONDS = 10;

  private static final Map<List<?>, Object> KEPT = new ConcurrentHashMap<>();

  private Tables() {}

  static <T> T kept(Class<T> type, List<?> terms, Supplier<T> maker) {
    List<?> key = List.of(type, terms);
    Object table = KEPT.get(key);
    if (table == null) {
      table = maker.get();
      if (KEPT.size() >= MOST) {
        KEPT.clear();
      }
      KEPT.put(key, table);
      CompletableFuture.delayedExecutor(SECONDS, TimeUnit.SECONDS).execute(() -> KEPT.remove(key));
    }
    return type.cast(table);
  }
}
