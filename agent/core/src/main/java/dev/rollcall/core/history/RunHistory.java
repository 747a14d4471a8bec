package dev.rollcall.core.history;

import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps this run's work apart from earlier runs', for the snapshot. No decision rests on it. */
final class RunHistory {
  private final TopicRanges processed = new TopicRanges();
  private final TopicRanges processedEarlier = new TopicRanges();

  private final TopicRanges replayed = new TopicRanges();

  /** What was waiting when the stream was left to enter a new partition at its end. */
  private final Map<Integer, OffsetRange> enteredAtEnd = new TreeMap<>();

  private @Nullable String topicId;
  private @Nullable String formerTopicId;
  private @Nullable Long recreatedAt;

  void processed(int number, OffsetRange range) {
    processed.put(number, processed.of(number).plus(range).newest());
  }

  Ranges processed(int number) {
    return processed.of(number);
  }

  void replayed(int number, OffsetRange range) {
    replayed.put(number, replayed.of(number).plus(range).newest());
  }

  TopicRanges processed() {
    return processed.copy();
  }

  void recalled(int number, Ranges earlier) {
    processedEarlier.put(number, earlier);
  }

  void cut(int number, long end) {
    for (TopicRanges ranges : Arrays.asList(processed, processedEarlier, replayed)) {
      ranges.put(number, ranges.of(number).within(new OffsetRange(0, end)));
    }
  }

  void entersAtEnd(int number, OffsetRange waiting) {
    enteredAtEnd.put(number, waiting);
  }

  void recreated(long now, @Nullable String formerId) {
    formerTopicId = formerId;
    processed.clear();
    processedEarlier.clear();
    replayed.clear();
    enteredAtEnd.clear();
    recreatedAt = now;
  }

  HistorySnapshot snapshot(TopicView topic, TopicRanges skipped) {
    TopicInfo known = topic.known();
    topicId = known == null ? topicId : known.layout.id();
    HistorySnapshot snapshot = new HistorySnapshot();
    snapshot.topicId = topicId;
    snapshot.formerTopicId = formerTopicId;
    snapshot.recreatedAt = recreatedAt;
    snapshot.processed = processed.rows();
    snapshot.processedEarlier = processedEarlier.rows();
    snapshot.replayed = replayed.rows();
    TopicRanges missed = skipped.copy();
    enteredAtEnd.forEach(
        (number, waiting) ->
            missed.add(number, new OffsetRange(waiting.from(), entry(topic, number, waiting))));
    snapshot.skipped = missed.rows();
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Bounds log = topic.log(number);
              // A stored offset may lie beyond the log's end.
              long passed = log == null ? 0 : Math.min(partition.passed(), log.end());
              if (passed > processed.of(number).until()) {
                snapshot.passed.add(Arrays.asList((long) number, passed));
              }
            });
    return snapshot;
  }

  private long entry(TopicView topic, int number, OffsetRange waiting) {
    PartitionView partition = topic.held().get(number);
    if (partition != null && partition.firstRecord() != null) {
      return partition.entry();
    }
    Ranges read = processed.of(number);
    return read.isEmpty()
        ? Math.max(waiting.until(), partition == null ? 0 : partition.passed())
        : read.list().get(0).from();
  }
}
