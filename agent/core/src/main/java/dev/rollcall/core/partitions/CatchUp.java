package dev.rollcall.core.partitions;

import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import java.util.Set;
import java.util.TreeSet;

/**
 * Follows the backlogs of the partitions that the agent has started, and says when all are read.
 */
public final class CatchUp {
  private final Set<Integer> untold = new TreeSet<>();
  private boolean leftRecordsUnread;

  /** For a consumer, whose position shows it. */
  public Decision decide(TopicView topic, OffsetTracker history) {
    Decision decision = new Decision();
    if (topic.type().readsInBatches()) {
      return decision;
    }
    topic
        .held()
        .forEach(
            (number, partition) -> {
              OffsetRange backlog = partition.backlog();
              long end = backlog == null ? 0 : backlog.until();
              if (partition.phase() == Phase.CATCHING_UP && partition.passed() >= end) {
                if (history.hasOpenJumpBefore(number, end)) {
                  decision.needAnswer(topic.reader(), history.jumpedStep(), false);
                } else {
                  decision.caughtUp.add(number);
                  leftRecordsUnread |= backlog != null && !history.covers(number, backlog);
                }
              }
            });
    return told(topic, history, decision);
  }

  /** For a stream, whose batch has read these partitions up to their log's end. */
  public Decision reachedEnd(TopicView topic, OffsetTracker history, Set<Integer> numbers) {
    Decision decision = new Decision();
    numbers.stream()
        .filter(
            number ->
                topic.held().containsKey(number) && topic.held(number).phase() == Phase.CATCHING_UP)
        .forEach(decision.caughtUp::add);
    return told(topic, history, decision);
  }

  private Decision told(TopicView topic, OffsetTracker history, Decision decision) {
    untold.addAll(decision.caughtUp);
    leftRecordsUnread |=
        decision.caughtUp.stream()
            .anyMatch(number -> !history.of(OffsetOutcome.SKIPPED, number).isEmpty());
    if (!untold.isEmpty()
        && topic.held().entrySet().stream()
            .noneMatch(
                each ->
                    each.getValue().phase() == Phase.CATCHING_UP
                        && !decision.caughtUp.contains(each.getKey()))) {
      if (!leftRecordsUnread) {
        decision.notices.add(PartitionFindings.caughtUp(topic.name(), untold));
      }
      leftRecordsUnread = false;
      untold.clear();
    }
    return decision;
  }
}
