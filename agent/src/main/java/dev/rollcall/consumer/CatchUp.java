package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.rules.Start;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.StreamWatch;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Follows a consumer through the backlog of its added partitions. When the job comes back to poll,
 * it is done with all that lies before its positions.
 */
final class CatchUp {
  private static final long RECORD_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long LOOK_EVERY_NANOS_PER_PARTITION = TimeUnit.MICROSECONDS.toNanos(200);

  private final Map<Partition, Start> behind = new HashMap<>();
  private long nextLookAt = System.nanoTime();
  private long nextRecordAt = System.nanoTime();

  void follow(Map<Partition, Start> starts) {
    behind.putAll(starts);
  }

  boolean isActive() {
    return !behind.isEmpty();
  }

  /** Reading a thousand positions at every poll would slow the very catch-up that it follows. */
  boolean isDue() {
    return isActive() && System.nanoTime() - nextLookAt >= 0;
  }

  Map<Partition, Start> starts() {
    return behind;
  }

  void advance(StreamWatch watch, Holdings holdings, Map<Partition, Long> positions) {
    nextLookAt = System.nanoTime() + behind.size() * LOOK_EVERY_NANOS_PER_PARTITION;
    Map<Partition, Long> advanced = new HashMap<>();
    Map<Partition, Long> reached = new HashMap<>();
    Map<Partition, Long> givenUp = new HashMap<>();
    behind.forEach(
        (partition, start) -> {
          long position = positions.getOrDefault(partition, -1L);
          if (position > start.offset()) {
            advanced.put(partition, position);
          }
          if (position >= start.bounds().end()) {
            reached.put(partition, position);
          } else if (!holdings.holds(partition)) {
            givenUp.put(partition, position);
          }
        });
    if (!advanced.isEmpty() && (!reached.isEmpty() || System.nanoTime() - nextRecordAt >= 0)) {
      nextRecordAt = System.nanoTime() + RECORD_EVERY_NANOS;
      watch.topics().processed(advanced);
    }
    behind
        .keySet()
        .removeIf(partition -> reached.containsKey(partition) || givenUp.containsKey(partition));
    if (!givenUp.isEmpty()) {
      watch.topics().gaveUp(givenUp);
    }
    if (!reached.isEmpty()) {
      watch.caughtUp(reached);
    }
  }
}
