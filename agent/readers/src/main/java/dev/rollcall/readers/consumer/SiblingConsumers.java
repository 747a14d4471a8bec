package dev.rollcall.readers.consumer;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** The consumers in this JVM that were given partitions, by the thread that last polled each. */
public final class SiblingConsumers {
  private final Map<AssigningConsumer, Long> threads =
      Collections.synchronizedMap(new WeakHashMap<>());

  void note(AssigningConsumer holder) {
    if (holder.added.isEmpty()) {
      threads.remove(holder);
    } else {
      threads.put(holder, holder.consumer.threadId());
    }
  }

  /**
   * A sibling that shares the thread, or is in a long poll, cannot let go while a newcomer waits.
   */
  void releaseTo(AssigningConsumer newcomer) {
    Map<AssigningConsumer, Long> others = new HashMap<>();
    threads.forEach(others::put);
    others.remove(newcomer);
    if (!others.isEmpty()) {
      newcomer.handle.flushFindings(newcomer.timer);
      long thread = newcomer.consumer.threadId();
      others.forEach(
          (holder, its) -> holder.releases.promise(holder.handle, holder.guard, its == thread));
    }
  }
}
