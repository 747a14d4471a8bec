package dev.rollcall.core;

import dev.rollcall.core.rules.PartitionFindings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.core.rules.TopicAssignment;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.PartitionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/** New partitions that a reader is left to enter at their end. It is told once that has a cost. */
@RequiredArgsConstructor
final class UnrepairedStarts {
  private final TopicState topic;

  /** By partition, the first offset that the job should have read. */
  private final Map<Integer, Long> untold = new TreeMap<>();

  private Reason why = Reason.ONLY_REPORTING;

  void add(Map<Integer, StartOffset> starts, Reason reason, TopicInfo known) {
    starts.forEach((number, start) -> untold.put(number, start.wanted()));
    why = reason;
    if (known.unread(starts.keySet()).stream().anyMatch(state -> state.bounds().end() > 0)) {
      tell(known);
    }
  }

  /** One that was empty at the last answer may have got records before the reader entered it. */
  void tellIfEnteredLate() {
    untold
        .keySet()
        .removeIf(number -> !topic.held.containsKey(number) || held(number).entry() == 0);
    if (topic.snapshot != null
        && untold.keySet().stream().anyMatch(number -> held(number).enteredLate())) {
      tell(topic.snapshot);
    }
  }

  private void tell(TopicInfo known) {
    List<PartitionState> states = new ArrayList<>();
    for (PartitionState state : known.unread(untold.keySet())) {
      int number = state.partition().number();
      long from = untold.getOrDefault(number, 0L);
      Bounds log = state.bounds();
      topic.account.recording.entersAtEnd(
          number, new Bounds(Math.max(from, log.start()), log.end()));
      states.add(from > log.start() ? new PartitionState(state.partition(), from, log) : state);
    }
    TopicAssignment assignment =
        new TopicAssignment(topic.name, topic.readerType(), known.count(), topic.held.keySet())
            .gapFix(topic.samples.gapFix(untold.keySet()));
    topic.reader.findings.announce(
        PartitionFindings.skipped(assignment, untold.keySet(), why, states));
    untold.clear();
  }

  private HeldPartition held(int number) {
    return Objects.requireNonNull(topic.held.get(number));
  }
}
