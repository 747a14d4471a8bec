package dev.rollcall.consumer;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** The consumers in this JVM that were given partitions, by the thread that last polled each. */
public final class Lenders {
  private final Map<Assignment, Long> threads = Collections.synchronizedMap(new WeakHashMap<>());

  void note(Assignment lender) {
    if (lender.added.isEmpty()) {
      threads.remove(lender);
    } else {
      threads.put(lender, lender.consumer.threadId());
    }
  }

  /**
   * A sibling that shares the thread, or is in a long poll, cannot let go while a newcomer waits.
   */
  void releaseTo(Assignment newcomer) {
    Map<Assignment, Long> others = new HashMap<>();
    threads.forEach(others::put);
    others.remove(newcomer);
    if (!others.isEmpty()) {
      newcomer.handle.flushFindings(newcomer.patience);
      long thread = newcomer.consumer.threadId();
      others.forEach(
          (lender, its) -> lender.releases.promise(lender.handle, lender.trials, its == thread));
    }
  }
}
