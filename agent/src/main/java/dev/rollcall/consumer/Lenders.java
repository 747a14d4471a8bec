package dev.rollcall.consumer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The consumers in this JVM that were given partitions, by the thread that last polled each. */
public final class Lenders {
  private final Map<Reading, Long> threads = Collections.synchronizedMap(new WeakHashMap<>());

  void note(Reading reading) {
    if (reading.added.isEmpty()) {
      threads.remove(reading);
    } else {
      threads.put(reading, reading.consumer.threadId());
    }
  }

  /** A sibling that shares this thread cannot poll, and so let go, while the newcomer waits. */
  List<Reading> onThreadOf(Reading newcomer) {
    List<Reading> found = new ArrayList<>();
    long thread = newcomer.consumer.threadId();
    threads.forEach(
        (reading, its) -> {
          if (reading != newcomer && its == thread) {
            found.add(reading);
          }
        });
    return found;
  }
}
