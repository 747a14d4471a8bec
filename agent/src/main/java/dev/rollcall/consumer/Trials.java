package dev.rollcall.consumer;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Finds out whether a job takes the records of each partition that it was given. */
@RequiredArgsConstructor
final class Trials {
  /** A job may hand a result to another thread, which gets to it later. */
  private static final long PATIENCE_MILLIS = 60_000;

  /** One that has asked for the count, and then for nothing, wants no more than that. */
  private static final long PATIENCE_AFTER_COUNT_MILLIS = 2_000;

  /** Added partitions whose records the job has not been seen to take. */
  final Set<Partition> unproven = new HashSet<>();

  private final ConsumerControl consumer;
  private final Stretches stretches;
  private final Map<Partition, Trial> open = new HashMap<>();
  private final Map<Partition, Long> pausedSince = new HashMap<>();

  boolean areOpen() {
    return !open.isEmpty();
  }

  /** The trial that this result calls for, if any. Nothing is changed yet. */
  @Nullable Trial calledFor(Map<Partition, OffsetRange> returned) {
    if (unproven.isEmpty()) {
      return null;
    }
    Map<Partition, OffsetRange> first = new HashMap<>(returned);
    first.keySet().retainAll(unproven);
    return first.isEmpty() ? null : new Trial(first);
  }

  /** The other partitions' records are left out of this poll, and come with the next. */
  void begin(Trial trial, Map<Partition, OffsetRange> returned) {
    returned.forEach((partition, range) -> consumer.seek(partition, range.from()));
    trial.ranges.forEach(
        (partition, range) -> {
          open.put(partition, trial);
          stretches.standsAt(Collections.singletonMap(partition, range.from()));
        });
  }

  /** The job is about to commit, or to read a position. */
  void passFinished() {
    if (open.isEmpty()) {
      return;
    }
    new HashMap<>(open)
        .forEach(
            (partition, trial) -> {
              if (trial.wasFinished(partition)) {
                pass(partition, trial);
              }
            });
  }

  /** The job is done with the last result. Returns whether it has turned the records down. */
  boolean judge(long now) {
    boolean refused = false;
    for (Map.Entry<Partition, Trial> each : new HashMap<>(open).entrySet()) {
      Partition partition = each.getKey();
      Trial trial = each.getValue();
      long waited = now - pausedSince.getOrDefault(partition, now);
      boolean onlyCounts =
          trial.wasCounted() && !trial.askedForOthers() && waited >= PATIENCE_AFTER_COUNT_MILLIS;
      if (trial.wasTouched(partition) || onlyCounts) {
        pass(partition, trial);
      } else if (trial.askedForOthers() || waited >= PATIENCE_MILLIS) {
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

  /** The job knows of the partition, or no longer has it. */
  void end(Partition partition) {
    cancel(partition);
    unproven.remove(partition);
  }

  private void pass(Partition partition, Trial trial) {
    OffsetRange range = Objects.requireNonNull(trial.ranges.get(partition));
    consumer.seek(partition, range.until());
    stretches.returned(partition, range);
    end(partition);
  }
}
