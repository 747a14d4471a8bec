package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Commit;
import dev.rollcall.model.Bounds;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Judges partitions that have no offset and no commit, where no partition count shows whether they
 * are new or old and idle. Their records' timestamps tell. It lives for one pass over a topic.
 */
@RequiredArgsConstructor
final class StartsByTime {
  /** Longer than a consumer takes to find a new topic. An older one was only granted to it. */
  private static final long NEW_TOPIC_MILLIS = 15 * 60 * 1_000;

  private final TopicState topic;
  private final boolean becameVisible;

  /** The job's offsets and commits in the topic. */
  private final Map<Integer, Long> passed;

  private final Set<Integer> toSearch = new TreeSet<>();

  boolean hasOffsets() {
    return !passed.isEmpty();
  }

  /** Whether this partition's start is for it to judge. */
  boolean concerns(HeldPartition partition) {
    ReaderSpec spec = topic.reader.spec;
    if (!spec.resetSkips || !partition.hasNoOffset()) {
      return false;
    }
    return becameVisible || (!spec.resetFails && partition.commit == Commit.ABSENT && hasOffsets());
  }

  /** Whether {@link #firstWanted} can tell yet. If not, {@link #search} asks. */
  boolean knows(int number, Bounds log, TopicInfo known) {
    if (needsSearch(log, known) && !topic.byTime.has(number)) {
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
    if (!topic.byTime.has(number)) {
      topic.byTime.note(number, 0);
    }
    Long offset = topic.byTime.of(number);
    if (offset == null) {
      return null;
    }
    boolean missesRecords =
        becameVisible ? offset == 0 && log.start() == 0 : log.waitingFrom(offset) > 0;
    return missesRecords ? offset : Long.MAX_VALUE;
  }

  void search(TopicInfo known) {
    long now = topic.reader.core.now;
    if (becameVisible) {
      topic.byTime.search(
          toSearch,
          Collections.emptyMap(),
          Math.max(topic.reader.joinedAt, now - NEW_TOPIC_MILLIS));
    } else if (!toSearch.isEmpty()) {
      long back = topic.reader.spec.resetMillis;
      topic.byTime.search(toSearch, stillInTheLog(known), back > 0 ? now - back : Long.MAX_VALUE);
    }
  }

  private boolean needsSearch(Bounds log, TopicInfo known) {
    return log.waitingFrom(0) > 0
        && (becameVisible
            ? log.start() == 0
            : passed.entrySet().stream().anyMatch(each -> isInTheLog(each, known)));
  }

  private Map<Integer, Long> stillInTheLog(TopicInfo known) {
    Map<Integer, Long> some = new TreeMap<>(passed);
    some.entrySet().removeIf(each -> !isInTheLog(each, known));
    return some;
  }

  /** Without a leader, a partition must be taken to have the records that the job passed. */
  private static boolean isInTheLog(Map.Entry<Integer, Long> passed, TopicInfo known) {
    Bounds log = known.bounds.get(passed.getKey());
    return passed.getValue() > (log == null ? 0 : log.start());
  }
}
