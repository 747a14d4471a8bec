package dev.rollcall.core.history;

import static dev.rollcall.model.OffsetOutcome.BETWEEN_RUNS;
import static dev.rollcall.model.OffsetOutcome.DOUBTED;
import static dev.rollcall.model.OffsetOutcome.EXPIRED;
import static dev.rollcall.model.OffsetOutcome.EXPLAINED;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;

import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;

/** Takes on what the ledger tells of earlier runs, and the gaps between them and this one. */
@RequiredArgsConstructor
final class EarlierHistory {
  private final Outcomes outcomes;
  private final Positions positions;
  private final RunHistory thisRun;

  /** The partitions whose earlier history it has taken on. */
  private final Set<Integer> recalled = new HashSet<>();

  /** The gaps before its starts that nothing explains. */
  final TopicRanges beyondTheLedger = new TopicRanges();

  /** What the last run failed in, and was not seen to go on from. */
  private final TopicRanges lastFailures = new TopicRanges();

  private boolean hasRecalled;
  private boolean followsAGap;
  private boolean followsAKill;

  /** The entry was for an earlier topic of this name. */
  void recallFormerTopic(TopicView topic, LedgerEntry former) {
    if (!hasRecalled) {
      hasRecalled = true;
      thisRun.recreated(topic.reader().joinedAt(), former.topicId());
      outcomes.history.recreations(former.account().recreations() + 1);
      positions.recall(former.account(), number -> false);
      positions.startOnRecreatedTopic(Objects.requireNonNull(topic.known()).count());
    }
  }

  void forget() {
    lastFailures.clear();
  }

  /**
   * Takes on the earlier runs' history of some partitions. What was processed counts only if the
   * job goes on from there, and does not start over. Returns the ends of the logs that were cut
   * since.
   */
  Map<Integer, Long> recall(
      TopicView topic, LedgerEntry entry, boolean goesOn, IntPredicate concerns) {
    OffsetHistory earlier = entry.account();
    // A second look at the ledger shows this reader's own work too.
    IntPredicate wanted =
        number ->
            concerns.test(number)
                && !recalled.contains(number)
                && !(hasRecalled && positions.offsetIn(number) >= 0);
    if (goesOn) {
      // A store that has taken one over may still be behind what was processed.
      Stream.concat(entry.added().keySet().stream(), entry.catchingUp().stream())
          .filter(concerns::test)
          .forEach(outcomes.startedByAgent::add);
    }
    TopicInfo known = Objects.requireNonNull(topic.known());
    Map<Integer, Long> cuts = LedgerRules.cutLogs(entry, known.bounds);
    positions.recall(earlier, wanted);
    outcomes.history.recreations(Math.max(outcomes.history.recreations(), earlier.recreations()));
    Set<Integer> numbers = new TreeSet<>(earlier.positions().keySet());
    earlier.outcomes().values().forEach(ranges -> numbers.addAll(ranges.partitions()));
    numbers.removeIf(number -> !wanted.test(number));
    for (int number : numbers) {
      recall(earlier, number, goesOn || cuts.containsKey(number));
    }
    recalled.addAll(numbers);
    hasRecalled = true;
    cuts.keySet().retainAll(numbers);
    return cuts;
  }

  private void recall(OffsetHistory earlier, int number, boolean goesOn) {
    thisRun.recalled(number, earlier.of(PROCESSED, number));
    // Beside a skipped range, it also shows that the job went on past that.
    if (goesOn || !earlier.of(SKIPPED, number).isEmpty()) {
      outcomes.processedByAnother(number, earlier.of(PROCESSED, number), thisRun.processed(number));
    }
    for (OffsetOutcome outcome : EnumSet.complementOf(EnumSet.of(PROCESSED))) {
      outcomes.put(outcome, number, outcomes.of(outcome, number).plus(earlier.of(outcome, number)));
    }
    outcomes.put(
        EXPIRED, number, outcomes.of(EXPIRED, number).minus(outcomes.of(PROCESSED, number)));
    outcomes.history.settle(number);
    lastFailures.put(
        number,
        outcomes
            .of(SKIPPED, number)
            .minus(outcomes.of(BETWEEN_RUNS, number))
            .minus(new OffsetRange(0, earlier.of(PROCESSED, number).until())));
    Optional.ofNullable(earlier.cuts().get(number))
        .ifPresent(cut -> outcomes.history.cuts().putIfAbsent(number, cut));
  }

  void takeIn(Gaps gaps) {
    gaps.explained.forEachRange(outcomes::explained);
    // A run was reading these again when it was killed.
    gaps.inFlight.forEachRange(
        (number, range) ->
            outcomes
                .of(SKIPPED, number)
                .within(range)
                .list()
                .forEach(redone -> outcomes.explained(number, redone)));
    followsAKill |= !gaps.doubted.isEmpty();
    followsAGap |= followsAKill || !gaps.skipped.isEmpty();
    for (int number :
        followsAGap
            ? new ArrayList<>(lastFailures.partitions())
            : Collections.<Integer>emptyList()) {
      // A run that was not seen may have made it good, so it belongs to the gap.
      Ranges passed = lastFailures.of(number).within(new OffsetRange(0, positions.startIn(number)));
      lastFailures.put(number, lastFailures.of(number).minus(passed));
      for (OffsetRange range : passed.minus(outcomes.of(EXPLAINED, number)).list()) {
        outcomes.close(number, range);
        (followsAKill ? gaps.doubted : gaps.skipped).add(number, range);
      }
    }
    gaps.skipped.forEachRange(
        (number, gap) -> {
          Ranges fresh = outcomes.unaccounted(number, gap).minus(outcomes.of(SKIPPED, number));
          outcomes.put(
              BETWEEN_RUNS, number, outcomes.of(BETWEEN_RUNS, number).plus(fresh).joined());
          outcomes.skipped(number, gap);
        });
    gaps.doubted.forEachRange(
        (number, gap) -> {
          outcomes.doubted(number, gap);
          outcomes
              .of(DOUBTED, number)
              .within(gap)
              .list()
              .forEach(open -> beyondTheLedger.add(number, open));
        });
  }
}
