package dev.rollcall.model.account;

import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One job's account of one topic. A job that reads a topic twice over has one for each slot. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class TopicAccount {
  @Getter private final String cluster;
  @Getter private final String topic;
  @Getter private final int slot;
  @Getter private final SortedMap<Integer, PartitionAccount> partitions = new TreeMap<>();

  /** Whether an earlier topic of this name was left out, since its offsets meant other records. */
  @Getter private boolean wasRecreated;

  private @Nullable String topicId;
  private long validFrom = Long.MIN_VALUE;
  private long oldest = Long.MAX_VALUE;
  private long newest = Long.MIN_VALUE;

  void add(Source source, long time, TopicSnapshot record) {
    HistorySnapshot account = record.account;
    if (account.recreatedAt != null) {
      beginsAt(Math.min(account.recreatedAt, time));
    }
    if (time >= validFrom
        && account.topicId != null
        && topicId != null
        && !topicId.equals(account.topicId)) {
      beginsAt(time > newest ? newest + 1 : time + 1);
    }
    if (time < validFrom) {
      wasRecreated = true;
      return;
    }
    topicId = account.topicId == null ? topicId : account.topicId;
    oldest = Math.min(oldest, time);
    newest = Math.max(newest, time);
    record.partitions.forEach(seen -> partition(seen.partition).seen(time, seen, account));
    each(account.processed, (partition, ranges) -> partition.processedBy(source, ranges));
    each(account.processedEarlier, PartitionAccount::addProcessed);
    each(account.expired, PartitionAccount::addExpired);
    each(account.skipped, PartitionAccount::addSkipped);
    each(account.failed, PartitionAccount::addFailed);
    each(account.doubted, PartitionAccount::addDoubted);
    each(account.repeated, PartitionAccount::addRepeated);
    account.passed.forEach(row -> partition(row.get(0).intValue()).passed(row.get(1)));
  }

  private void beginsAt(long time) {
    validFrom = Math.max(validFrom, time);
    if (oldest < validFrom) {
      partitions.clear();
      topicId = null;
      oldest = Long.MAX_VALUE;
      wasRecreated = true;
    }
  }

  private void each(List<List<Long>> rows, BiConsumer<PartitionAccount, Ranges> add) {
    TopicRanges.fromRows(rows).forEach((number, ranges) -> add.accept(partition(number), ranges));
  }

  private PartitionAccount partition(int number) {
    return partitions.computeIfAbsent(number, any -> new PartitionAccount());
  }
}
