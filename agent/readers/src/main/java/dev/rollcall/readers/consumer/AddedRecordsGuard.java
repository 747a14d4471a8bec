package dev.rollcall.readers.consumer;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a job takes the records of each partition that it was given. Until it has, the
 * consumer stays before them, so that its position cannot pass them. Nothing is fetched twice.
 */
@RequiredArgsConstructor
final class AddedRecordsGuard {
  /** A job may hand a result to another thread, which gets to it later. */
  private static final long TIMEOUT_MILLIS = 60_000;

  /** Added partitions whose records the job has not been seen to take. */
  final Set<Partition> unproven = new HashSet<>();

  private final ConsumerControl consumer;
  private final ConsumedRanges consumedRanges;
  private final Map<Partition, WatchedPoll> open = new HashMap<>();

  /** It outlasts a take-back, since the job may have noted offsets that it commits later. */
  private final Map<Partition, WatchedPoll> unseen = new ConcurrentHashMap<>();

  private final Map<Partition, Long> pausedSince = new HashMap<>();

  boolean areOpen() {
    return !open.isEmpty();
  }

  /** The trial that this result calls for, if any. Nothing is changed yet. */
  @Nullable WatchedPoll calledFor(Map<Partition, OffsetRange> returned) {
    if (unproven.isEmpty()) {
      return null;
    }
    Map<Partition, OffsetRange> first = new HashMap<>(returned);
    first.keySet().retainAll(unproven);
    return first.isEmpty() ? null : new WatchedPoll(first, consumer.positions(first.keySet()));
  }

  void begin(WatchedPoll watchedPoll) {
    watchedPoll.ranges.forEach(
        (partition, range) -> {
          open.put(partition, watchedPoll);
          unseen.put(partition, watchedPoll);
          consumer.seek(partition, range.from());
          consumedRanges.standsAt(Collections.singletonMap(partition, range.from()));
        });
  }

  /** For any thread. */
  boolean mayHaveUnseen() {
    return !unseen.isEmpty();
  }

  /** For any thread. The offset, or that of an earlier record which the job has not looked at. */
  long seenUpTo(Partition partition, long offset) {
    WatchedPoll watchedPoll = unseen.get(partition);
    return watchedPoll == null || offset > watchedPoll.positionAfter(partition)
        ? offset
        : Math.min(offset, watchedPoll.firstUnseen(partition));
  }

  /** The job is about to commit, or to read a position. */
  void passFinished() {
    if (open.isEmpty()) {
      return;
    }
    new HashMap<>(open)
        .forEach(
            (partition, watchedPoll) -> {
              if (watchedPoll.wasFinished(partition)) {
                pass(partition, watchedPoll);
              }
            });
  }

  /** The job is done with the last result. Returns whether it has turned the records down. */
  boolean judge(long now) {
    boolean refused = false;
    for (Map.Entry<Partition, WatchedPoll> each : new HashMap<>(open).entrySet()) {
      Partition partition = each.getKey();
      WatchedPoll watchedPoll = each.getValue();
      long waited = now - pausedSince.getOrDefault(partition, now);
      if (watchedPoll.wasSeen(partition)) {
        pass(partition, watchedPoll);
      } else if (watchedPoll.wasPassedOver(partition) || waited >= TIMEOUT_MILLIS) {
        refused = true;
      } else if (pausedSince.putIfAbsent(partition, now) == null) {
        consumer.pause(Collections.singleton(partition));
      }
    }
    return refused;
  }

  /** The records come again, on trial again. */
  void cancel(Partition partition) {
    open.remove(partition);
    if (pausedSince.remove(partition) != null) {
      consumer.resume(Collections.singleton(partition));
    }
  }

  /** A job may roll all of {@code assignment()} back, and still take only its own list. */
  void seeking(Partition partition, long offset) {
    WatchedPoll watchedPoll = open.get(partition);
    if (watchedPoll != null && watchedPoll.wasBegun(partition)) {
      knownToTheJob(partition);
    } else if (watchedPoll == null || !watchedPoll.wasPassedOver(partition)) {
      cancel(partition);
      if (offset == SeekTarget.LOG_END || seenUpTo(partition, offset) != offset) {
        unseen.remove(partition);
      }
    }
  }

  /** The job reads the partition on its own terms from now on. */
  void knownToTheJob(Partition partition) {
    end(partition);
    unseen.remove(partition);
  }

  /** The consumer no longer has the partition. */
  void end(Partition partition) {
    cancel(partition);
    unproven.remove(partition);
  }

  private void pass(Partition partition, WatchedPoll watchedPoll) {
    OffsetRange range = Objects.requireNonNull(watchedPoll.ranges.get(partition));
    consumer.seek(partition, watchedPoll.positionAfter(partition));
    consumedRanges.returned(partition, range);
    knownToTheJob(partition);
  }
}
