package dev.rollcall.core;

import dev.rollcall.core.rules.DoubtFindings;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Judges the batches that the last run failed in, by where this run starts. */
final class LastFailures {
  /** Those that a run without the agent may have read since. */
  final Map<Integer, OffsetRange> maybeReadUnseen = new TreeMap<>();

  private final TopicState topic;

  /** Where the last run failed, and was not seen to go on. */
  private final Map<Integer, OffsetRange> failedLast = new HashMap<>();

  /** How far the last run was seen to get, whether it failed there or not. */
  private final Map<Integer, Long> lastSeenAt = new HashMap<>();

  LastFailures(TopicState topic) {
    this.topic = topic;
  }

  void recall(LedgerEntry entry) {
    for (Map<Integer, Ranges> some : entry.account().values()) {
      some.forEach((number, ranges) -> lastSeenAt.merge(number, ranges.until(), Math::max));
    }
    Map<Integer, Ranges> processed = entry.ranges(OffsetOutcome.PROCESSED);
    entry
        .ranges(OffsetOutcome.SKIPPED)
        .forEach(
            (number, ranges) -> {
              for (OffsetRange range : ranges.list()) {
                if (processed.getOrDefault(number, Ranges.NONE).until() > range.until()) {
                  topic.account.skipped(number, range);
                } else {
                  failedLast.put(number, range);
                }
              }
            });
  }

  void forget() {
    failedLast.clear();
    maybeReadUnseen.clear();
  }

  void decide() {
    failedLast.entrySet().removeIf(failed -> judge(failed.getKey(), failed.getValue()));
  }

  /** A start beyond its end follows a run that was not seen, which may well have read it. */
  private boolean judge(int number, OffsetRange failed) {
    HeldPartition partition = topic.held.get(number);
    Long start = partition == null ? null : partition.startedAt;
    if (start != null && start > failed.from() && start <= failed.until() && followsAnUnseenRun()) {
      maybeReadUnseen.put(number, new OffsetRange(failed.from(), start));
      topic.reader.findings.announce(
          DoubtFindings.failedBeforeAnUnseenRun(topic.name, maybeReadUnseen));
    } else if (start != null && start <= failed.until()) {
      topic.account.skipped(number, failed);
    }
    return start != null;
  }

  private boolean followsAnUnseenRun() {
    return topic.held.entrySet().stream()
        .anyMatch(
            each ->
                each.getValue().startedAt != null
                    && !each.getValue().added
                    && each.getValue().startedAt
                        > lastSeenAt.getOrDefault(each.getKey(), Long.MAX_VALUE));
  }
}
