package dev.kiln.source;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** A thread-safe memo that forgets what was used longest ago once it holds too much text. */
final class RecentlyUsed<K, V> {
  private static final long CAPACITY_CHARS = 32 << 20;
  private static final long OVERHEAD_CHARS = 4096;

  private record Weighed<V>(V value, long weight) {}

  private final LinkedHashMap<K, Weighed<V>> entries = new LinkedHashMap<>(64, 0.75f, true);
  private long total;

  synchronized @Nullable V get(K key) {
    Weighed<V> entry = entries.get(key);
    return entry == null ? null : entry.value;
  }

  synchronized void put(K key, V value, int chars) {
    var entry = new Weighed<>(value, chars + OVERHEAD_CHARS);
    Weighed<V> replaced = entries.put(key, entry);
    total += entry.weight - (replaced == null ? 0 : replaced.weight);
    while (total > CAPACITY_CHARS && entries.size() > 1) {
      total -= entries.pollFirstEntry().getValue().weight;
    }
  }
}
