package dev.rollcall.core.starts;

import dev.rollcall.core.partitions.LogSamples;
import dev.rollcall.core.partitions.PartitionFindings;
import dev.rollcall.core.partitions.TopicAssignment;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** New partitions that a reader is left to enter at their end. It is told once that has a cost. */
final class UnrepairedStarts {
  /** By partition, the first offset that the job should have read. */
  private final Map<Integer, Long> untold = new TreeMap<>();

  private Reason why = Reason.ONLY_REPORTING;

  /** Returns whether one of them has records already. */
  boolean add(Map<Integer, StartOffset> starts, Reason reason) {
    starts.forEach((number, start) -> untold.put(number, start.wanted()));
    why = reason;
    return starts.values().stream().anyMatch(start -> start.bounds().end() > 0);
  }

  /** One that was empty at the last answer may have got records before the reader entered it. */
  boolean wasAnyEnteredLate(TopicView topic) {
    untold
        .keySet()
        .removeIf(number -> !topic.held().containsKey(number) || topic.held(number).entry() == 0);
    return untold.keySet().stream()
        .map(topic::held)
        .anyMatch(
            partition -> {
              Long entered =
                  partition.firstRecord() != null ? partition.firstRecord() : partition.enteredAt();
              return entered != null && entered > 0;
            });
  }

  void tell(TopicView topic, LogSamples samples, StartsResult result) {
    TopicInfo known = topic.known();
    if (known == null) {
      return;
    }
    List<PartitionState> states = new ArrayList<>();
    for (PartitionState state : known.unread(untold.keySet())) {
      int number = state.partition().number();
      long from = untold.getOrDefault(number, 0L);
      Bounds log = state.bounds();
      result.enteredAtEnd.put(number, new OffsetRange(Math.max(from, log.start()), log.end()));
      states.add(from > log.start() ? new PartitionState(state.partition(), from, log) : state);
    }
    TopicAssignment assignment =
        TopicAssignment.of(topic, known.count(), topic.held().keySet())
            .gapFix(samples.gapFix(topic, untold.keySet()));
    result.decision.notices.add(
        PartitionFindings.skipped(assignment, untold.keySet(), why, states));
    untold.clear();
  }
}
