package dev.rollcall.core;

import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Supply;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;

/** New partitions that a reader is left to enter at their end. It is told once that has a cost. */
@RequiredArgsConstructor
final class UnmendedStarts {
  private final TopicState topic;
  private final Set<Integer> untold = new TreeSet<>();
  private Reason why = Reason.ONLY_REPORTING;

  void add(Set<Integer> numbers, Reason reason, TopicSnapshot known) {
    untold.addAll(numbers);
    why = reason;
    if (known.unread(numbers).stream().anyMatch(state -> state.bounds().end() > 0)) {
      tell(known);
    }
  }

  /** One that was empty at the last answer may have got records before the reader entered it. */
  void tellIfEnteredLate() {
    untold.removeIf(number -> !topic.held.containsKey(number) || held(number).entry() == 0);
    if (topic.snapshot != null && untold.stream().anyMatch(number -> held(number).enteredLate())) {
      tell(topic.snapshot);
    }
  }

  private void tell(TopicSnapshot known) {
    untold.forEach(number -> topic.account.recording.entersAtEnd(number, known.bounds.get(number)));
    Supply supply =
        new Supply(topic.name, topic.style(), known.count(), topic.held.keySet())
            .gapFix(topic.samples.gapFix(untold));
    topic.reader.findings.announce(
        PartitionFindings.skipped(supply, untold, why, known.unread(untold)));
    untold.clear();
  }

  private HeldPartition held(int number) {
    return Objects.requireNonNull(topic.held.get(number));
  }
}
