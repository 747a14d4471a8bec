package dev.rollcall.readers.observed;

import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Timer;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Objects of the job's that do the same work count as one reader, so each thing is said once. */
public final class SharedReaders {
  private final Map<Object, ReaderHandle> handles = new HashMap<>();
  private final Map<Object, Object> keysByMember = new WeakHashMap<>();

  /** The first member opens the reader, and is told how to learn that all have been dropped. */
  public synchronized ReaderHandle join(
      Object member, Object key, Function<BooleanSupplier, ReaderHandle> open) {
    keysByMember.put(member, key);
    return handles.computeIfAbsent(key, any -> open.apply(() -> dropIfUnused(key)));
  }

  public synchronized boolean has(Object member) {
    return keysByMember.containsKey(member);
  }

  /** The last member closes the reader. */
  public void leave(Object member) {
    ReaderHandle unused;
    synchronized (this) {
      Object key = keysByMember.remove(member);
      unused = key == null || keysByMember.containsValue(key) ? null : handles.remove(key);
    }
    if (unused != null) {
      unused.close();
      unused.flushFindings(new Timer());
    }
  }

  private synchronized boolean dropIfUnused(Object key) {
    boolean unused = !keysByMember.containsValue(key);
    if (unused) {
      handles.remove(key);
    }
    return unused;
  }
}
