package dev.rollcall.cli.report;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.StreamStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One partition's offsets, counted by what became of them. Each is in one count. */
final class OffsetCounts {
  final int partition;
  final boolean isRead;
  final long read;
  final long expired;
  final long skipped;
  final long unknown;
  final long waiting;

  /** The account knows of losses that the job has long gone past. */
  private OffsetCounts(PartitionState state, @Nullable PartitionAccount account) {
    Long offset = state.offset();
    long position = offset == null ? 0 : Math.max(0, Math.min(offset, state.bounds().end()));
    Ranges processed = account == null ? Ranges.NONE : account.processed();
    Ranges gone = span(position, state.bounds().start()).minus(processed);
    gone = account == null ? gone : gone.plus(account.expired());
    Ranges passed = account == null ? Ranges.NONE : account.skipped().minus(gone);
    Ranges behind = span(0, position).plus(offset == null ? processed : Ranges.NONE);
    partition = state.partition().number();
    isRead = offset != null;
    Ranges seenOrNot = behind.minus(gone).minus(passed);
    read = seenOrNot.minus(account == null ? Ranges.NONE : account.unknown()).size();
    unknown = seenOrNot.size() - read;
    expired = gone.size();
    skipped = passed.size();
    waiting = span(0, state.bounds().end()).minus(behind).minus(gone).minus(passed).size();
  }

  /**
   * By topic, each partition as the stream's state, or a standing finding that is newer, saw it.
   */
  static Map<String, List<OffsetCounts>> of(StreamStatus stream, Accounts accounts) {
    Map<Partition, PartitionState> seen = new TreeMap<>();
    Map<String, TopicAccount> accountsByTopic = new HashMap<>();
    StreamSnapshot state = stream.state();
    if (state != null) {
      for (TopicSnapshot topic : state.topics) {
        accountsByTopic.put(topic.topic, accounts.of(stream.job, state, topic));
        topic.partitions.forEach(
            each -> add(new Partition(topic.topic, each.partition), each, seen));
      }
    }
    stream.standingOldestFirst().stream()
        .filter(found -> found.time.isAfter(stream.stateTime()))
        .forEachOrdered(
            found -> found.partitions.forEach(each -> seen.put(each.partition(), each)));
    Map<String, List<OffsetCounts>> byTopic = new TreeMap<>();
    seen.forEach(
        (partition, each) -> {
          TopicAccount account = accountsByTopic.get(partition.topic());
          byTopic
              .computeIfAbsent(partition.topic(), any -> new ArrayList<>())
              .add(
                  new OffsetCounts(
                      each, account == null ? null : account.partitions().get(partition.number())));
        });
    return byTopic;
  }

  double unread() {
    return (double) expired + skipped + waiting;
  }

  private static Ranges span(long from, long until) {
    return from < until ? Ranges.NONE.plus(new OffsetRange(from, until)) : Ranges.NONE;
  }

  private static void add(
      Partition partition, PartitionSnapshot snapshot, Map<Partition, PartitionState> seen) {
    boolean unread = snapshot.reading == PartitionSnapshot.Reading.UNREAD;
    if (snapshot.start != null && snapshot.end != null && (unread || snapshot.position != null)) {
      Bounds log = new Bounds(snapshot.start, snapshot.end);
      seen.put(partition, new PartitionState(partition, unread ? null : snapshot.position, log));
    }
  }
}
