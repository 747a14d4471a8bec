package dev.rollcall.core.starts;

import dev.rollcall.core.partitions.OffsetsByTime;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Judges partitions that have no offset and no commit, where no partition count shows whether they
 * are new or old and idle. Their records' timestamps tell. It lives for one step.
 */
@RequiredArgsConstructor
final class StartsByTime {
  /** Longer than a consumer takes to find a new topic. An older one was only granted to it. */
  private static final long NEW_TOPIC_MILLIS = 15 * 60 * 1_000;

  private final TopicView topic;
  private final OffsetsByTime found;

  /** The job's offsets and commits in the topic. */
  private final Map<Integer, Long> passed;

  private final Set<Integer> toSearch = new TreeSet<>();

  boolean hasOffsets() {
    return !passed.isEmpty();
  }

  /** Whether this partition's start is for it to judge. */
  boolean concerns(PartitionView partition) {
    ReaderSpec spec = topic.spec();
    if (!spec.resetSkips || !partition.hasNoOffset()) {
      return false;
    }
    return NewPartitions.becameVisible(topic)
        || (!spec.resetFails && partition.commit() == PartitionView.Commit.ABSENT && hasOffsets());
  }

  /** Whether {@link #firstWanted} can tell yet. If not, {@link #search} asks. */
  boolean knows(int number, Bounds log) {
    if (needsSearch(log) && !found.has(number)) {
      toSearch.add(number);
      return false;
    }
    return true;
  }

  /**
   * The first offset that the job should read, or {@link Long#MAX_VALUE} if it is right to start
   * where it does. Null if there are no timestamps to tell.
   */
  @Nullable Long firstWanted(int number, Bounds log) {
    if (!found.has(number)) {
      found.note(number, 0);
    }
    Long offset = found.of(number);
    if (offset == null) {
      return null;
    }
    boolean missesRecords =
        NewPartitions.becameVisible(topic)
            ? offset == 0 && log.start() == 0
            : log.waitingFrom(offset) > 0;
    return missesRecords ? offset : Long.MAX_VALUE;
  }

  Optional<Request> search() {
    long now = topic.reader().now();
    if (NewPartitions.becameVisible(topic)) {
      return found.search(
          topic,
          toSearch,
          Collections.emptyMap(),
          Math.max(topic.reader().joinedAt(), now - NEW_TOPIC_MILLIS));
    }
    Map<Integer, Long> stillInTheLog = new TreeMap<>(passed);
    stillInTheLog.entrySet().removeIf(each -> !isInTheLog(each));
    long back = topic.spec().resetMillis;
    return found.search(topic, toSearch, stillInTheLog, back > 0 ? now - back : Long.MAX_VALUE);
  }

  private boolean needsSearch(Bounds log) {
    return log.waitingFrom(0) > 0
        && (NewPartitions.becameVisible(topic)
            ? log.start() == 0
            : passed.entrySet().stream().anyMatch(this::isInTheLog));
  }

  /** Without a leader, a partition must be taken to have the records that the job passed. */
  private boolean isInTheLog(Map.Entry<Integer, Long> offset) {
    Bounds log = topic.log(offset.getKey());
    return offset.getValue() > (log == null ? 0 : log.start());
  }
}
