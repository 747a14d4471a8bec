package dev.rollcall.core.history;

import static dev.rollcall.model.OffsetOutcome.ACCEPTED;
import static dev.rollcall.model.OffsetOutcome.BETWEEN_RUNS;
import static dev.rollcall.model.OffsetOutcome.DOUBTED;
import static dev.rollcall.model.OffsetOutcome.EXPIRED;
import static dev.rollcall.model.OffsetOutcome.EXPLAINED;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.REPEATED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;

import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** What became of one topic's offsets for one reader, and which outcome replaces which. */
final class Outcomes {
  private static final Set<OffsetOutcome> OPEN = EnumSet.of(SKIPPED, DOUBTED, BETWEEN_RUNS);

  /** Where a repeat is the agent's doing. The job's own retries are its own business. */
  final Set<Integer> startedByAgent = new HashSet<>();

  final TopicRanges repeatedByAgent = new TopicRanges();

  final OffsetHistory history = new OffsetHistory();
  private boolean hasNews;

  Ranges of(OffsetOutcome outcome, int number) {
    return history.of(outcome, number);
  }

  /** Whether something has changed since the last call that the ledger should have at once. */
  boolean takeNews() {
    boolean had = hasNews;
    hasNews = false;
    return had;
  }

  /** What an earlier try has processed is not lost by this one. */
  void skipped(int number, OffsetRange range) {
    unaccounted(number, range)
        .list()
        .forEach(lost -> put(SKIPPED, number, of(SKIPPED, number).plus(lost).joined()));
  }

  /** The job has passed these unseen, and nothing tells whether they were processed. */
  void doubted(int number, OffsetRange range) {
    Ranges open =
        unaccounted(number, range).minus(of(SKIPPED, number)).minus(of(EXPLAINED, number));
    put(DOUBTED, number, of(DOUBTED, number).plus(open).joined());
  }

  void explained(int number, OffsetRange range) {
    put(EXPLAINED, number, of(EXPLAINED, number).plus(range).newest());
    close(number, range);
  }

  /** These offsets are open no longer. */
  void close(int number, OffsetRange range) {
    for (OffsetOutcome open : OPEN) {
      put(open, number, of(open, number).minus(range));
    }
  }

  Ranges unaccounted(int number, OffsetRange range) {
    return Ranges.NONE
        .plus(range)
        .minus(of(PROCESSED, number))
        .minus(of(EXPIRED, number))
        .minus(of(ACCEPTED, number));
  }

  /**
   * A sibling and the ledger may both tell of the same work, so only this reader's own repeats it.
   */
  void processedByAnother(int number, Ranges theirs, Ranges own) {
    Ranges known = of(PROCESSED, number);
    theirs.minus(known.minus(own)).list().forEach(range -> processed(number, range));
  }

  void processed(int number, OffsetRange range) {
    of(PROCESSED, number).within(range).list().forEach(again -> repeated(number, again));
    put(PROCESSED, number, of(PROCESSED, number).plus(range).newest());
    close(number, range);
  }

  /** The operator has asked for these, so a repeat is counted and not complained of. */
  void replayed(int number, OffsetRange range) {
    put(REPEATED, number, of(REPEATED, number).plus(of(PROCESSED, number).within(range)).newest());
    put(PROCESSED, number, of(PROCESSED, number).plus(range).newest());
    close(number, range);
    history.settle(number);
    hasNews = true;
  }

  private void repeated(int number, OffsetRange range) {
    put(REPEATED, number, of(REPEATED, number).plus(range).newest());
    if (startedByAgent.contains(number)) {
      repeatedByAgent.put(number, repeatedByAgent.of(number).plus(range).joined());
    }
  }

  void put(OffsetOutcome outcome, int number, Ranges ranges) {
    boolean changed = !ranges.equals(of(outcome, number));
    history.of(outcome).put(number, ranges);
    if (changed
        && (OPEN.contains(outcome)
            || outcome == EXPIRED
            || startedByAgent.contains(number)
            || !history.of(SKIPPED).isEmpty())) {
      hasNews = true;
    }
  }
}
