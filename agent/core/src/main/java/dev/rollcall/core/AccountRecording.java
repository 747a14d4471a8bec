package dev.rollcall.core;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Records a topic's account, and keeps what only the record needs. No decision rests on it. */
final class AccountRecording {
  private final Map<Integer, Ranges> processed = new TreeMap<>();
  private final Map<Integer, Ranges> processedEarlier = new TreeMap<>();

  /** What the log held when the stream was left to enter a new partition at its end. */
  private final Map<Integer, Bounds> enteredAtEnd = new TreeMap<>();

  private @Nullable String topicId;
  private @Nullable Long recreatedAt;

  static HistorySnapshot of(TopicState topic) {
    return topic.account.recording.record(topic);
  }

  void processed(int number, OffsetRange range) {
    if (range.size() > 0) {
      processed.put(number, processed.getOrDefault(number, Ranges.NONE).plus(range).newest());
    }
  }

  void recalled(Map<Integer, Ranges> earlier) {
    // A second look at the ledger shows this stream's own work too.
    earlier.forEach(processedEarlier::putIfAbsent);
  }

  void entersAtEnd(int number, Bounds log) {
    enteredAtEnd.put(number, log);
  }

  void recreated(long now) {
    processed.clear();
    processedEarlier.clear();
    enteredAtEnd.clear();
    recreatedAt = now;
  }

  private HistorySnapshot record(TopicState topic) {
    OffsetTracker account = topic.account;
    TopicInfo known = topic.snapshot;
    topicId = known == null ? topicId : known.layout.id();
    HistorySnapshot record = new HistorySnapshot();
    record.since = topic.reader.joinedAt;
    record.slot = topic.ledger.slot;
    record.recovered = topic.reader.spec.recovered && !topic.readerType().checkpointsAdded();
    record.needs = AgentNeeds.of(topic);
    record.topicId = topicId;
    record.recreatedAt = recreatedAt;
    record.processed = rows(processed);
    record.processedEarlier = rows(processedEarlier);
    record.expired = rows(account.all(OffsetOutcome.EXPIRED));
    record.repeated = rows(account.all(OffsetOutcome.REPEATED));
    Map<Integer, Ranges> skipped = account.skippedBehind();
    Map<Integer, Ranges> failed = new TreeMap<>(account.all(OffsetOutcome.SKIPPED));
    failed.replaceAll((number, all) -> all.minus(skipped.getOrDefault(number, Ranges.NONE)));
    record.failed = rows(failed);
    account.lastFailures.maybeReadUnseen.forEach(
        (number, range) -> record.doubted.add(row(number, range)));
    enteredAtEnd.forEach(
        (number, log) -> {
          OffsetRange missed = new OffsetRange(log.start(), entry(topic, number, log));
          skipped.put(number, skipped.getOrDefault(number, Ranges.NONE).plus(missed));
        });
    record.skipped = rows(skipped);
    topic.held.forEach(
        (number, partition) -> {
          Bounds log = known == null ? null : known.bounds.get(number);
          // A stored offset may lie beyond the log's end.
          long passed = log == null ? 0 : Math.min(partition.passed, log.end());
          if (passed > processed.getOrDefault(number, Ranges.NONE).until()) {
            record.passed.add(Arrays.asList((long) number, passed));
          }
        });
    return record;
  }

  private long entry(TopicState topic, int number, Bounds log) {
    Ranges read = processed.get(number);
    HeldPartition partition = topic.held.get(number);
    if (partition != null && partition.firstRecord != null) {
      return partition.firstRecord;
    }
    return read != null
        ? read.list().get(0).from()
        : Math.max(log.end(), partition == null ? 0 : partition.passed);
  }

  private static List<List<Long>> rows(Map<Integer, Ranges> byPartition) {
    List<List<Long>> rows = new ArrayList<>();
    byPartition.forEach(
        (number, ranges) -> ranges.list().forEach(each -> rows.add(row(number, each))));
    return rows;
  }

  private static List<Long> row(long number, OffsetRange range) {
    return Arrays.asList(number, range.from(), range.until());
  }
}
