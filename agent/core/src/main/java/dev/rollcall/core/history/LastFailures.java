package dev.rollcall.core.history;

import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges the batches that the last run failed in, by where this run starts. */
final class LastFailures {
  /** Those that a run without the agent may have read since. */
  final TopicRanges maybeReadUnseen = new TopicRanges();

  /** Where the last run failed, and was not seen to go on. */
  private final Map<Integer, OffsetRange> failedLast = new HashMap<>();

  /** How far the last run was seen to get, whether it failed there or not. */
  private final Map<Integer, Long> lastSeenAt = new HashMap<>();

  /** Returns what that run itself went on past. */
  TopicRanges recall(OffsetHistory earlier) {
    for (TopicRanges some : earlier.outcomes().values()) {
      some.forEach((number, ranges) -> lastSeenAt.merge(number, ranges.until(), Math::max));
    }
    TopicRanges passed = new TopicRanges();
    earlier
        .of(OffsetOutcome.SKIPPED)
        .forEachRange(
            (number, range) -> {
              if (earlier.of(OffsetOutcome.PROCESSED, number).until() > range.until()) {
                passed.add(number, range);
              } else {
                failedLast.put(number, range);
              }
            });
    return passed;
  }

  void forget() {
    failedLast.clear();
    maybeReadUnseen.clear();
  }

  /** A start beyond a batch's end follows a run that was not seen, which may well have read it. */
  Result judge(TopicView topic) {
    Result result = new Result();
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Long start = partition.startedAt();
              OffsetRange failed = start == null ? null : failedLast.remove(number);
              if (start == null || failed == null || start > failed.until()) {
                return;
              }
              if (start > failed.from() && followsAnUnseenRun(topic)) {
                maybeReadUnseen.put(
                    number, Ranges.NONE.plus(new OffsetRange(failed.from(), start)));
                result.notices.add(
                    DoubtFindings.failedBeforeAnUnseenRun(topic.name(), maybeReadUnseen));
              } else {
                result.skipped.add(number, failed);
              }
            });
    return result;
  }

  private boolean followsAnUnseenRun(TopicView topic) {
    return topic.held().entrySet().stream()
        .anyMatch(
            each -> {
              Long start = each.getValue().startedAt();
              return start != null
                  && !each.getValue().isAdded()
                  && start > lastSeenAt.getOrDefault(each.getKey(), Long.MAX_VALUE);
            });
  }

  static final class Result {
    /** They count as skipped until this run has processed them. */
    final TopicRanges skipped = new TopicRanges();

    final List<Finding> notices = new ArrayList<>();
  }
}
