package dev.rollcall.readers.consumer;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A map with weak keys for any thread. Every poll looks into it, mostly without its lock. */
final class WeakTable<V> {
  private static final int SLOTS = 64;

  private final Map<Object, Row<V>> rows = new WeakHashMap<>();
  private final AtomicReferenceArray<@Nullable WeakReference<Row<V>>> recent =
      new AtomicReferenceArray<>(SLOTS);

  @Nullable V get(Object key) {
    WeakReference<Row<V>> last = recent.get(slotOf(key));
    Row<V> row = last == null ? null : last.get();
    return row != null && row.get() == key ? row.value : lookUp(key);
  }

  /** Returns the value before. */
  synchronized @Nullable V put(Object key, V value) {
    Row<V> before = rows.put(key, new Row<>(key, value));
    recent.set(slotOf(key), null);
    return before == null ? null : before.value;
  }

  private synchronized @Nullable V lookUp(Object key) {
    Row<V> row = rows.get(key);
    if (row == null) {
      return null;
    }
    recent.lazySet(slotOf(key), row.self);
    return row.value;
  }

  private static int slotOf(Object key) {
    return System.identityHashCode(key) & (SLOTS - 1);
  }

  private static final class Row<V> extends WeakReference<Object> {
    final V value;
    final WeakReference<Row<V>> self = new WeakReference<>(this);

    Row(Object key, V value) {
      super(key);
      this.value = value;
    }
  }
}
