package dev.rollcall.core;

import dev.rollcall.core.rules.ReaderFindings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that a job names to read from and until. It may name them in several calls, so
 * partitions count as left out only once no more are to come.
 */
public final class GivenRanges {
  /** A job that makes a call for each partition need not wait for a check each time. */
  private static final long RECENT_MILLIS = 2_000;

  /** The log grows while a job starts. A range ends near it if it lacks this part of its size. */
  private static final long NEAR_THE_END = 10;

  /** A job that has read all its partitions to their end this often is going round. */
  private static final int ROUNDS = 3;

  private final ReaderState reader;
  private final Map<String, OfTopic> topics = new HashMap<>();
  private boolean jobWaits;
  private boolean complete;

  GivenRanges(ReaderState reader) {
    this.reader = reader;
  }

  /** The job is about to read these, and waits until they are judged. */
  public void given(Map<Partition, OffsetRange> ranges) {
    Map<Partition, Long> starts = new HashMap<>();
    ranges.forEach((partition, range) -> starts.put(partition, range.from()));
    reader.assigned(ranges.keySet(), Collections.emptyMap());
    reader.opened(starts);
    reader.forEach(ranges, this::note);
    jobWaits = true;
  }

  /** The job has gone on. How far it gets is not seen. */
  public void taken() {
    jobWaits = false;
    reader.topics.values().forEach(topic -> topic.held.values().forEach(p -> p.position = null));
  }

  /** It names no further partitions. */
  public void complete() {
    complete = true;
  }

  /** Whether it has left out, or stopped short in, partitions of this topic as a replay does. */
  public boolean looksChosen(String topic) {
    OfTopic given = topics.get(topic);
    return given != null && !(given.isPrefix() && given.rounds() > 0);
  }

  /** Whether the partitions that the reader lacks are an oversight, as far as ranges can tell. */
  boolean allowAlarm(TopicInfo known) {
    OfTopic given = topics.get(known.topic);
    return given == null || (isFinal(given) && !looksChosen(known.topic) && given.leftOutRecords);
  }

  boolean mayBeMoved() {
    return jobWaits;
  }

  /** Compares new ranges with the log. Returns the starts that had expired, and were not moved. */
  Map<Integer, Long> judge(TopicState topic, TopicInfo known) {
    Map<Integer, Long> expired = new TreeMap<>();
    OfTopic given = topics.getOrDefault(topic.name, new OfTopic());
    if (given.unjudged && known.step >= given.step) {
      given.judge(known, reader.core.settings.timeoutMillis());
    }
    given.ranges.forEach(
        (number, range) -> {
          Long position = Objects.requireNonNull(topic.held.get(number)).position;
          range.expired &= position == null || position <= range.offsets.from();
          if (range.expired) {
            expired.put(number, range.offsets.from());
          }
        });
    return expired;
  }

  /** Where the ranges end, if they are older than this answer. */
  Map<Integer, Long> ends(TopicInfo known) {
    Map<Integer, Long> ends = new HashMap<>();
    OfTopic given = topics.get(known.topic);
    if (given != null && known.step >= given.step) {
      given.ranges.forEach((number, range) -> ends.put(number, range.offsets.until()));
    }
    return ends;
  }

  void decide(TopicState topic, Decision decision, TopicInfo known) {
    OfTopic given = topics.get(topic.name);
    if (given == null) {
      return;
    }
    // The job may be over before a look for gaps comes back.
    decision.status.waiting |= jobWaits && topic.samples.areOut();
    boolean unjudged = isFinal(given) && given.ranges.size() < given.count && !allowAlarm(known);
    reader.findings.set(
        topic.scope("ranges"),
        unjudged
            ? ReaderFindings.someRanges(
                topic.name, given.ranges.keySet(), given.count, looksChosen(topic.name))
            : null);
  }

  private boolean isFinal(OfTopic given) {
    return complete || given.rounds() >= ROUNDS;
  }

  private void note(TopicState topic, Map<Integer, OffsetRange> ranges) {
    OfTopic given = topics.computeIfAbsent(topic.name, any -> new OfTopic());
    ranges.forEach(
        (number, offsets) -> {
          given.ranges.computeIfAbsent(number, any -> new Range()).set(offsets);
          HeldPartition partition = Objects.requireNonNull(topic.held.get(number));
          partition.position = offsets.size() > 0 ? Long.valueOf(offsets.from()) : null;
          topic.settle(number, partition);
        });
    given.unjudged = true;
    given.time = reader.core.now;
    if (!liesInRecentAnswer(topic, ranges)) {
      given.step = reader.core.step;
      reader.size.startsAnew();
      reader.checkAgain();
    }
  }

  private boolean liesInRecentAnswer(TopicState topic, Map<Integer, OffsetRange> ranges) {
    TopicInfo known = topic.snapshot;
    return known != null
        && reader.core.now - known.askedAt < RECENT_MILLIS
        && ranges.entrySet().stream()
            .allMatch(
                each -> {
                  Bounds log = known.bounds.get(each.getKey());
                  OffsetRange range = each.getValue();
                  return log != null && log.start() <= range.from() && range.until() <= log.end();
                });
  }

  /** The last range of each partition of one topic. */
  private static final class OfTopic {
    final NavigableMap<Integer, Range> ranges = new TreeMap<>();
    boolean unjudged;
    long step;
    long time;

    /** As of the last call. The job has had no chance yet to name partitions that came later. */
    int count;

    boolean leftOutRecords;

    /** An answer that was asked for long after the call shows a log that has moved on. */
    void judge(TopicInfo known, long timeoutMillis) {
      unjudged = false;
      count = known.count();
      leftOutRecords =
          IntStream.range(0, count)
              .filter(number -> !ranges.containsKey(number))
              .mapToObj(known.bounds::get)
              .anyMatch(log -> log != null && log.end() > 0);
      boolean inTime = known.askedAt - time <= timeoutMillis;
      ranges.forEach((number, range) -> range.judge(inTime ? known.bounds.get(number) : null));
    }

    boolean isPrefix() {
      return ranges.lastKey() < ranges.size();
    }

    int rounds() {
      return ranges.values().stream().mapToInt(range -> range.timesAtTheEnd).min().orElse(0);
    }
  }

  private static final class Range {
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
