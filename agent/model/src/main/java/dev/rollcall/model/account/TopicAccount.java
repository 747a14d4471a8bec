package dev.rollcall.model.account;

import dev.rollcall.model.LogCut;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** What was found of such topics before they were left out. */
  private boolean formerLoss;

  private boolean formerDoubt;

  /** Takes the states of such topics that come after one of the newest. */
  private @Nullable TopicAccount former;

  private final Set<String> formerIds = new HashSet<>(0);
  private final AtomicBoolean keepsOffsets = new AtomicBoolean();
  @Getter private @Nullable String topicId;
  private long validFrom = Long.MIN_VALUE;
  private long oldest = Long.MAX_VALUE;
  private long newest = Long.MIN_VALUE;

  public boolean hasLoss() {
    return formerTopicHadLoss()
        || partitions.values().stream()
            .anyMatch(each -> !each.expired().isEmpty() || !each.skipped().isEmpty());
  }

  /** Whether some offsets since the first recorded start may be missing, though none names them. */
  public boolean hasUnexplained() {
    return formerTopicHadDoubt()
        || partitions.values().stream().anyMatch(each -> !each.unexplained().isEmpty());
  }

  /** Whether offsets of an earlier topic of this name had expired or were skipped. */
  public boolean formerTopicHadLoss() {
    return formerLoss || (former != null && former.hasLoss());
  }

  public boolean formerTopicHadDoubt() {
    return formerDoubt || (former != null && former.hasUnexplained());
  }

  /** All that it was told, as the account of one stream. */
  public HistorySnapshot snapshot() {
    HistorySnapshot snapshot = new HistorySnapshot();
    snapshot.slot = slot;
    snapshot.topicId = topicId;
    snapshot.recreatedAt = wasRecreated ? Long.valueOf(Math.max(0, validFrom)) : null;
    snapshot.formerTopicHadLoss = formerTopicHadLoss();
    snapshot.formerTopicHadDoubt = formerTopicHadDoubt();
    snapshot.keepsOffsets = keepsOffsets.get();
    partitions.forEach((number, partition) -> partition.addTo(snapshot, number));
    return snapshot;
  }

  void add(Source source, long time, TopicSnapshot record) {
    HistorySnapshot account = record.account;
    formerLoss |= account.formerTopicHadLoss;
    formerDoubt |= account.formerTopicHadDoubt;
    if (account.keepsOffsets) {
      keepsOffsets.set(true);
    }
    if (!isOfTheNewestTopic(time, account)) {
      wasRecreated = true;
      former = former == null ? new TopicAccount(cluster, topic, slot) : former;
      former.add(source, time, record);
      partitions.values().forEach(TopicAccount::followsAnotherTopic);
      return;
    }
    topicId = account.topicId == null ? topicId : account.topicId;
    oldest = Math.min(oldest, time);
    newest = Math.max(newest, time);
    new Reading(source, time, account).takeIn(record.partitions);
  }

  /** Ids that a ledger has put in order need no clock. */
  private boolean isOfTheNewestTopic(long time, HistorySnapshot account) {
    if (account.formerTopicId != null && !account.formerTopicId.equals(account.topicId)) {
      formerIds.add(account.formerTopicId);
    }
    if (formerIds.contains(account.topicId)) {
      return false;
    }
    if (formerIds.contains(topicId)) {
      beginAnew();
    }
    if (account.topicId != null && account.topicId.equals(topicId)) {
      wasRecreated |= account.recreatedAt != null;
      return true;
    }
    if (account.recreatedAt != null) {
      wasRecreated = true;
      beginsAt(Math.min(account.recreatedAt, time));
    }
    if (time >= validFrom && account.topicId != null && topicId != null) {
      beginsAt(time > newest ? newest + 1 : time + 1);
    }
    return time >= validFrom;
  }

  private void beginsAt(long time) {
    validFrom = Math.max(validFrom, time);
    if (oldest < validFrom) {
      beginAnew();
    }
  }

  private void beginAnew() {
    formerLoss = hasLoss();
    formerDoubt = hasUnexplained();
    partitions.clear();
    topicId = null;
    oldest = Long.MAX_VALUE;
    wasRecreated = true;
  }

  /** A job that has read an earlier topic of this name should read this one from its start. */
  private static void followsAnotherTopic(PartitionAccount partition) {
    partition.started(0);
    partition.stopped(new Source("", "former topic", 0), 0, Position.finalAt(0));
  }

  private PartitionAccount partition(int number) {
    return partitions.computeIfAbsent(
        number,
        any -> {
          PartitionAccount partition = new PartitionAccount(keepsOffsets::get);
          if (wasRecreated) {
            followsAnotherTopic(partition);
          }
          return partition;
        });
  }

  /** Takes in one state, but for what it tells of offsets that were cut off since. */
  @RequiredArgsConstructor
  private final class Reading {
    private final Source source;
    private final long time;
    private final HistorySnapshot account;
    private final Map<Integer, List<LogCut>> knownCuts = new HashMap<>();

    void takeIn(List<PartitionSnapshot> seen) {
      for (List<Long> row : account.cuts) {
        LogCut cut = new LogCut(row.get(1), row.get(2));
        knownCuts.computeIfAbsent(row.get(0).intValue(), any -> new ArrayList<>()).add(cut);
        partition(row.get(0).intValue()).cut(cut);
      }
      seen.forEach(each -> partition(each.partition).seen(time, each, account));
      ranges(account.processed, (partition, ranges) -> partition.processedBy(source, ranges));
      ranges(account.processedEarlier, PartitionAccount::addProcessed);
      ranges(account.replayed, PartitionAccount::addProcessed);
      ranges(account.accepted, PartitionAccount::addAccepted);
      ranges(account.expired, PartitionAccount::addExpired);
      ranges(account.skipped, PartitionAccount::addSkipped);
      ranges(account.failed, PartitionAccount::addFailed);
      ranges(account.doubted, PartitionAccount::addDoubted);
      ranges(account.explained, PartitionAccount::addExplained);
      ranges(account.repeated, PartitionAccount::addRepeated);
      offsets(account.passed, PartitionAccount::passed);
      offsets(account.started, PartitionAccount::started);
      offsets(account.chosenStarts, (partition, offset) -> partition.startedAtEnd(offset, true));
      offsets(account.resetStarts, (partition, offset) -> partition.startedAtEnd(offset, false));
      account.holding.forEach(row -> stopped(source, row, false));
      account.left.forEach(row -> stopped(source, row, true));
      account.inLedger.forEach(row -> stopped(Source.LEDGER, row, false));
    }

    private void ranges(List<List<Long>> rows, BiConsumer<PartitionAccount, Ranges> add) {
      TopicRanges.fromRows(rows)
          .forEach(
              (number, ranges) ->
                  add.accept(
                      partition(number), ranges.within(new OffsetRange(0, validUntil(number)))));
    }

    private void offsets(List<List<Long>> rows, BiConsumer<PartitionAccount, Long> add) {
      for (List<Long> row : rows) {
        int number = row.get(0).intValue();
        add.accept(partition(number), Math.min(row.get(1), validUntil(number)));
      }
    }

    private void stopped(Source teller, List<Long> row, boolean isFinal) {
      int number = row.get(0).intValue();
      partition(number)
          .stopped(
              teller,
              time,
              new Position(row.get(1), row.get(2), row.get(2), isFinal)
                  .cappedAt(validUntil(number)));
    }

    private long validUntil(int number) {
      return partition(number)
          .validUntil(time, knownCuts.getOrDefault(number, Collections.emptyList()));
    }
  }
}
