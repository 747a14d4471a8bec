package dev.rollcall.store.findings;

import dev.rollcall.model.Ranges;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the account of streams that leave a node, as one ended stream for each topic. */
final class EarlierRuns {
  static final String RUN = "earlier";

  private static final int MAX_OPEN_RANGES = 256;

  private EarlierRuns() {}

  /** Folding a stream a second time changes nothing, since a write may be repeated. */
  static List<StoredStream> fold(String job, List<StoredStream> streams) throws IOException {
    Accounts accounts = new Accounts();
    Map<TopicAccount, HistorySnapshot> records = new HashMap<>();
    Map<TopicAccount, Instant> times = new HashMap<>();
    streams.sort(Comparator.comparing(stream -> stream.status.stateTime()));
    for (StoredStream stream : streams) {
      StreamSnapshot state = stream.status.state();
      if (state != null) {
        accounts.add(job, stream.status.run, stream.status.name, stream.status.stateTime(), state);
        for (TopicSnapshot topic : state.topics) {
          TopicAccount account = accounts.of(job, state, topic);
          records.merge(account, topic.account, EarlierRuns::withOpenRangesOf);
          times.put(account, stream.status.stateTime());
        }
      }
    }
    List<String> lines = new ArrayList<>();
    for (TopicAccount account : accounts.of(job)) {
      String name = account.topic() + "@" + account.cluster() + "#" + (account.slot() + 1);
      Instant time = times.getOrDefault(account, Instant.EPOCH);
      StreamSnapshot state = stateOf(account, records.getOrDefault(account, new HistorySnapshot()));
      for (String event : Arrays.asList("opened", "state", "closed")) {
        Map<String, Object> details =
            event.equals("state") ? Collections.singletonMap(event, state) : Collections.emptyMap();
        lines.add(EventLine.of(event, job, RUN, name, time, details));
      }
    }
    return StoredStream.parse(lines);
  }

  /** What became of a failed batch may show only in a run that is still kept. */
  private static HistorySnapshot withOpenRangesOf(HistorySnapshot older, HistorySnapshot newer) {
    HistorySnapshot both = new HistorySnapshot();
    both.topicId = newer.topicId == null ? older.topicId : newer.topicId;
    both.recreatedAt = newer.recreatedAt == null ? older.recreatedAt : newer.recreatedAt;
    boolean sameTopic =
        newer.recreatedAt == null && (older.topicId == null || older.topicId.equals(both.topicId));
    both.failed = newest(sameTopic ? older.failed : Collections.emptyList(), newer.failed);
    both.doubted = newest(sameTopic ? older.doubted : Collections.emptyList(), newer.doubted);
    return both;
  }

  private static List<List<Long>> newest(List<List<Long>> older, List<List<Long>> newer) {
    List<List<Long>> rows = new ArrayList<>(older);
    rows.removeAll(newer);
    rows.addAll(newer);
    return rows.subList(Math.max(0, rows.size() - MAX_OPEN_RANGES), rows.size());
  }

  private static StreamSnapshot stateOf(TopicAccount account, HistorySnapshot carried) {
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = account.topic();
    HistorySnapshot record = topic.account;
    record.slot = account.slot();
    record.topicId = carried.topicId;
    record.recreatedAt = carried.recreatedAt;
    record.failed = carried.failed;
    record.doubted = carried.doubted;
    account
        .partitions()
        .forEach(
            (number, partition) -> {
              add(record.processedEarlier, number, partition.processed());
              add(record.expired, number, partition.expired());
              add(record.skipped, number, partition.skipped());
              add(record.repeated, number, partition.repeated());
              record.passed.add(Arrays.asList((long) number, partition.unknown().until()));
            });
    StreamSnapshot state = new StreamSnapshot();
    state.cluster = account.cluster();
    state.topics.add(topic);
    return state;
  }

  private static void add(List<List<Long>> rows, long partition, Ranges ranges) {
    ranges.list().forEach(range -> rows.add(Arrays.asList(partition, range.from(), range.until())));
  }
}
