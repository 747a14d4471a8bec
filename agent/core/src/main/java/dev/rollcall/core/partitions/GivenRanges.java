package dev.rollcall.core.partitions;

import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that a job names to read one topic from and until. It may name them in several calls,
 * so partitions count as left out only once no more are to come. Most readers name none.
 */
public final class GivenRanges {
  /** A job that makes a call for each partition need not wait for a check each time. */
  private static final long RECENT_MILLIS = 2_000;

  /** The log grows while a job starts. A range ends near it if it lacks this part of its size. */
  private static final long NEAR_THE_END = 10;

  /** A job that has read all its partitions to their end this often is going round. */
  private static final int ROUNDS = 3;

  /** The last one of each partition. */
  private final NavigableMap<Integer, Given> ranges = new TreeMap<>();

  private final Map<Integer, OffsetRange> untaken = new TreeMap<>();
  private boolean unjudged;
  private long givenStep;
  private long givenAt;

  /** As of the last call. The job has had no chance yet to name partitions that came later. */
  private int count;

  private boolean leftOutRecords;

  /** The job is about to read these. Returns whether judging them takes a new check. */
  public boolean given(TopicView topic, Map<Integer, OffsetRange> named) {
    named.forEach(
        (number, offsets) -> ranges.computeIfAbsent(number, any -> new Given()).set(offsets));
    unjudged = true;
    untaken.putAll(named);
    givenAt = topic.reader().now();
    boolean needsCheck = !lieInRecentAnswer(topic, named);
    givenStep = needsCheck ? topic.reader().step() : givenStep;
    return needsCheck;
  }

  /** Those that were given since the last call. */
  public Map<Integer, OffsetRange> take() {
    Map<Integer, OffsetRange> taken = new TreeMap<>(untaken);
    untaken.clear();
    return taken;
  }

  /** Whether the partitions that the reader lacks are an oversight, as far as ranges can tell. */
  public boolean omissionsCount(TopicView topic) {
    return ranges.isEmpty() || (areFinal(topic) && !lookChosen() && leftOutRecords);
  }

  /** Compares new ranges with the log. Returns the starts that had expired, and were not moved. */
  public Map<Integer, Long> expiredStarts(TopicView topic, TopicInfo known) {
    if (unjudged && known.step >= givenStep) {
      judge(known, topic.settings().timeoutMillis());
    }
    Map<Integer, Long> expired = new TreeMap<>();
    ranges.forEach(
        (number, range) -> {
          range.expired &= !topic.held(number).isBeyond(range.offsets.from());
          if (range.expired) {
            expired.put(number, range.offsets.from());
          }
        });
    return expired;
  }

  /** Where the ranges end, if they are older than this answer. */
  public Map<Integer, Long> ends(TopicInfo known) {
    Map<Integer, Long> ends = new HashMap<>();
    if (known.step >= givenStep) {
      ranges.forEach((number, range) -> ends.put(number, range.offsets.until()));
    }
    return ends;
  }

  public Decision decide(TopicView topic, boolean samplesAreOut) {
    Decision decision = new Decision();
    if (ranges.isEmpty()) {
      return decision;
    }
    // The job may be over before a look for gaps comes back.
    decision.waiting = topic.reader().waitsWithRanges() && samplesAreOut;
    if (areFinal(topic) && ranges.size() < count && !omissionsCount(topic)) {
      decision.conditions.add(
          ReaderFindings.someRanges(topic.name(), ranges.keySet(), count, lookChosen()));
    }
    return decision;
  }

  /**
   * Whether it has left out, or stopped short in, partitions as a job does that reads some again.
   */
  private boolean lookChosen() {
    return ranges.lastKey() >= ranges.size() || rounds() == 0;
  }

  private boolean areFinal(TopicView topic) {
    return topic.reader().namedAllRanges() || rounds() >= ROUNDS;
  }

  private int rounds() {
    return ranges.values().stream().mapToInt(range -> range.timesAtTheEnd).min().orElse(0);
  }

  /** An answer that was asked for long after the call shows a log that has moved on. */
  private void judge(TopicInfo known, long timeoutMillis) {
    unjudged = false;
    count = known.count();
    leftOutRecords =
        IntStream.range(0, count)
            .filter(number -> !ranges.containsKey(number))
            .mapToObj(known.bounds::get)
            .anyMatch(log -> log != null && log.end() > 0);
    boolean inTime = known.askedAt - givenAt <= timeoutMillis;
    ranges.forEach((number, range) -> range.judge(inTime ? known.bounds.get(number) : null));
  }

  private static boolean lieInRecentAnswer(TopicView topic, Map<Integer, OffsetRange> named) {
    TopicInfo known = topic.known();
    return known != null
        && topic.reader().now() - known.askedAt < RECENT_MILLIS
        && named.entrySet().stream()
            .allMatch(
                each -> {
                  Bounds log = known.bounds.get(each.getKey());
                  return log != null
                      && log.start() <= each.getValue().from()
                      && each.getValue().until() <= log.end();
                });
  }

  private static final class Given {
    OffsetRange offsets = new OffsetRange(0, 0);
    boolean judged;
    boolean expired;
    int timesAtTheEnd;

    void set(OffsetRange next) {
      offsets = next;
      judged = false;
      expired = false;
    }

    void judge(@Nullable Bounds log) {
      if (!judged && log != null) {
        expired = offsets.from() < log.start();
        long slack = (offsets.size() + NEAR_THE_END - 1) / NEAR_THE_END;
        timesAtTheEnd += log.end() - offsets.until() <= slack ? 1 : 0;
      }
      judged = true;
    }
  }
}
