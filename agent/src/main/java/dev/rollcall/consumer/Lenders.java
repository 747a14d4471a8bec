package dev.rollcall.consumer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

  /** A sibling that shares this thread cannot poll, and so let go, while the newcomer waits. */
  List<Assignment> onThreadOf(Assignment newcomer) {
    List<Assignment> found = new ArrayList<>();
    long thread = newcomer.consumer.threadId();
    threads.forEach(
        (lender, its) -> {
          if (lender != newcomer && its == thread) {
            found.add(lender);
          }
        });
    return found;
  }
}
