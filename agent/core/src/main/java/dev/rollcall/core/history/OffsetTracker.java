package dev.rollcall.core.history;

import static dev.rollcall.model.OffsetOutcome.EXPIRED;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.REPEATED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Keeps the history of one topic's offsets, as far as it was observed, and tells of losses. */
public final class OffsetTracker {
  /** An entry must fit a ZooKeeper node, however wide the topic. */
  private static final int MAX_STORED_PARTITIONS = 1_000;

  /** A compacted backlog has a jump in every poll. Beyond these, the narrowest counts as a gap. */
  private static final int MAX_OPEN_JUMPS = 8;

  private final OffsetHistory history = new OffsetHistory();
  private final RunHistory thisRun = new RunHistory();
  private final LastFailures lastFailures = new LastFailures();

  /** Where a repeat is the agent's doing. The job's own retries are its own business. */
  private final Set<Integer> startedByAgent = new HashSet<>();

  private final TopicRanges repeatedByAgent = new TopicRanges();

  /** Jumps that only an answer from {@link #jumpedStep} on can judge. */
  private final Map<Integer, List<OffsetRange>> jumps = new TreeMap<>();

  @Getter private long jumpedStep;
  private boolean hasGaps;

  /** Expired offsets whose ranges had to be forgotten. */
  private long expiredUnlisted;

  /** One step's losses go into one finding, since a second would replace the first. */
  private final List<PartitionState> untoldLosses = new ArrayList<>();

  private boolean untoldMovedUp;
  private TopicRanges toldSkipped = new TopicRanges();
  private boolean hasNews;
  private @Nullable OffsetHistory stored;

  public Ranges of(OffsetOutcome outcome, int number) {
    return history.of(outcome, number);
  }

  /** Whether all of it is processed, or has been told of as expired. */
  public boolean covers(int number, OffsetRange range) {
    return unaccounted(number, range).isEmpty();
  }

  public boolean hasOpenJumpBefore(int number, long offset) {
    return jumps.getOrDefault(number, Collections.emptyList()).stream()
        .anyMatch(jump -> jump.from() < offset);
  }

  /** With those of earlier runs. */
  public long expiredCount() {
    return expiredUnlisted + history.of(EXPIRED).size();
  }

  public void processed(int number, OffsetRange range) {
    thisRun.processed(number, range);
    processedByAnyone(number, range);
  }

  /** What an earlier try has processed is not lost by this one. */
  public void skipped(int number, OffsetRange range) {
    unaccounted(number, range)
        .list()
        .forEach(lost -> put(SKIPPED, number, of(SKIPPED, number).plus(lost).joined()));
  }

  /** Notes what these states have lost to retention, if anything. */
  public void expired(List<PartitionState> states, boolean movedUp) {
    for (PartitionState state : states) {
      int number = state.partition().number();
      Ranges all = of(EXPIRED, number).plus(state.expiredRange());
      expiredUnlisted += all.size() - all.newest().size();
      hasNews |= all.list().size() > of(EXPIRED, number).list().size();
      put(EXPIRED, number, all.newest());
      put(SKIPPED, number, of(SKIPPED, number).minus(state.expiredRange()));
    }
    untoldLosses.addAll(states);
    untoldMovedUp |= movedUp && !states.isEmpty();
  }

  /** A consumer is done with these offsets. */
  public void consumed(int number, ConsumedRange consumed, long step) {
    OffsetRange range = consumed.range();
    OffsetRange jump =
        consumed.jump() == null ? new OffsetRange(range.until(), range.until()) : consumed.jump();
    if (consumed.sought()) {
      startedByAgent.remove(number);
    }
    processed(number, new OffsetRange(range.from(), jump.from()));
    processed(number, new OffsetRange(jump.until(), range.until()));
    jumped(number, jump, step);
  }

  /** A consumer has passed these offsets without a record, and without a seek. */
  public void jumped(int number, OffsetRange jump, long step) {
    boolean marker = hasGaps && jump.size() == 1;
    if (marker || jump.size() == 0) {
      processed(number, jump);
      return;
    }
    List<OffsetRange> open = jumps.computeIfAbsent(number, any -> new ArrayList<>());
    open.add(jump);
    jumpedStep = step;
    if (open.size() > MAX_OPEN_JUMPS) {
      open.sort(Comparator.comparingLong(OffsetRange::size));
      processed(number, open.remove(0));
    }
  }

  public void startedByAgent(int number) {
    startedByAgent.add(number);
  }

  public void revoked(Set<Integer> numbers) {
    startedByAgent.removeAll(numbers);
  }

  /** A finding has named these as repeats beforehand. */
  public void sentBack(int number, OffsetRange range) {
    put(PROCESSED, number, of(PROCESSED, number).minus(range));
    put(REPEATED, number, of(REPEATED, number).plus(range).newest());
  }

  /** Takes on what a sibling processed of a partition that it has handed over. */
  public void takeOver(int number, Ranges processed) {
    startedByAgent(number);
    processed.list().forEach(range -> processedByAnyone(number, range));
  }

  /** The reader is left to enter a new partition at its end, where it should have read this. */
  public void entersAtEnd(int number, OffsetRange waiting) {
    thisRun.entersAtEnd(number, waiting);
  }

  /** What was processed counts only if the job goes on from there, and does not start over. */
  public void recall(LedgerEntry entry, boolean goesOn) {
    OffsetHistory earlier = entry.account();
    if (goesOn) {
      startedByAgent.addAll(entry.added().keySet());
      // A store that has taken one over may still be behind what was processed.
      startedByAgent.addAll(entry.catchingUp());
    }
    thisRun.recalled(earlier.of(PROCESSED));
    earlier
        .of(PROCESSED)
        .forEachRange(
            (number, range) -> {
              // Beside a skipped range, it also shows that the job went on past that.
              if (goesOn || !earlier.of(SKIPPED, number).isEmpty()) {
                processedByAnyone(number, range);
              }
            });
    for (OffsetOutcome outcome : EnumSet.of(EXPIRED, REPEATED)) {
      earlier
          .of(outcome)
          .forEach(
              (number, ranges) -> put(outcome, number, of(outcome, number).plus(ranges).newest()));
    }
    lastFailures.recall(earlier).forEachRange(this::skipped);
  }

  /** The ledger's entry was for an earlier topic of this name. */
  public void startedOnRecreatedTopic(long startedAt) {
    thisRun.recreated(startedAt);
  }

  /** The topic was re-created under the reader. */
  public void recreated(long now) {
    history.clear();
    thisRun.recreated(now);
    jumps.clear();
    lastFailures.forget();
    stored = null;
  }

  /** Judges jumps and the last run's failed batches, and tells what was skipped or repeated. */
  public Decision decide(TopicView topic, TopicInfo known) {
    Decision decision = new Decision();
    judgeJumps(topic, known);
    if (!jumps.isEmpty() && !hasGaps) {
      decision.endsOk = true;
      decision.needAnswer(topic.reader(), jumpedStep, false);
    }
    LastFailures.Result failures = lastFailures.judge(topic);
    failures.skipped.forEachRange(this::skipped);
    decision.notices.addAll(failures.notices);
    for (int number : new ArrayList<>(history.of(SKIPPED).partitions())) {
      Bounds log = known.bounds.get(number);
      of(SKIPPED, number)
          .within(new OffsetRange(0, log == null ? 0 : log.start()))
          .list()
          .forEach(gone -> expired(topic, number, gone));
      if (topic.held().containsKey(number) && !of(SKIPPED, number).isEmpty()) {
        decision.unfinished = true;
        decision.endsOk = true;
      }
    }
    TopicRanges passed = skippedBehind(topic);
    hasNews |= !passed.equals(toldSkipped);
    toldSkipped = passed;
    if (!passed.isEmpty()) {
      decision.conditions.add(HistoryFindings.skipped(topic.name(), passed));
    }
    if (!repeatedByAgent.isEmpty()) {
      decision.notices.add(HistoryFindings.repeated(topic.name(), repeatedByAgent));
    }
    return decision;
  }

  /** Tells of all that has expired since the last call. */
  public Losses tellLosses(TopicView topic) {
    untoldLosses.sort(Comparator.comparing(PartitionState::partition));
    Losses losses = new Losses();
    untoldLosses.forEach(
        state -> losses.ranges.add(state.partition().number(), state.expiredRange()));
    Optional.ofNullable(ExpiryRules.recordsExpired(topic.name(), untoldLosses, untoldMovedUp))
        .ifPresent(losses.decision.notices::add);
    untoldLosses.clear();
    untoldMovedUp = false;
    return losses;
  }

  /** In a topic that has shown no gap, a jump is more likely a reset. */
  public Decision closed(TopicView topic) {
    Decision decision = new Decision();
    if (!jumps.isEmpty() && !hasGaps) {
      TopicRanges unjudged = new TopicRanges();
      jumps.forEach((number, ranges) -> ranges.forEach(range -> unjudged.add(number, range)));
      decision.doubts.add(HistoryFindings.unjudged(topic.name(), unjudged));
    }
    return decision;
  }

  /** Whether offsets were lost or made good since the last call, which a kill must not hide. */
  public boolean takeNews() {
    boolean had = hasNews;
    hasNews = false;
    return had;
  }

  /** Mere progress is stored only this often, which spares the ledger a write for each batch. */
  public void storeProgress() {
    stored = null;
  }

  public OffsetHistory forLedger(ReaderType type) {
    if (stored == null) {
      // A group's members write one entry, and would bring back what another has read since.
      boolean alone = type.readsInBatches() || !type.subscribes();
      OffsetHistory some = new OffsetHistory();
      for (OffsetOutcome outcome :
          alone ? EnumSet.allOf(OffsetOutcome.class) : EnumSet.of(EXPIRED)) {
        history.of(outcome).partitions().stream()
            .limit(MAX_STORED_PARTITIONS)
            .forEach(number -> some.of(outcome).put(number, of(outcome, number)));
      }
      stored = some;
    }
    return stored;
  }

  public HistorySnapshot snapshot(TopicView topic) {
    TopicRanges skipped = skippedBehind(topic);
    HistorySnapshot snapshot = thisRun.snapshot(topic, skipped);
    snapshot.expired = history.of(EXPIRED).rows();
    snapshot.repeated = history.of(REPEATED).rows();
    snapshot.failed =
        history.of(SKIPPED).map((number, all) -> all.minus(skipped.of(number))).rows();
    snapshot.doubted = lastFailures.maybeReadUnseen.rows();
    return snapshot;
  }

  /** What lies ahead of the reader is about to be read after all. */
  private TopicRanges skippedBehind(TopicView topic) {
    long unheld = topic.type().subscribes() ? Long.MAX_VALUE : 0;
    return history
        .of(SKIPPED)
        .map(
            (number, skipped) -> {
              PartitionView partition = topic.held().get(number);
              return skipped.within(
                  new OffsetRange(0, partition == null ? unheld : partition.passed()));
            });
  }

  private void judgeJumps(TopicView topic, TopicInfo known) {
    for (int number : new ArrayList<>(jumps.keySet())) {
      Bounds log = known.bounds.get(number);
      if (known.step >= jumpedStep && log != null) {
        Objects.requireNonNull(jumps.remove(number))
            .forEach(jump -> judge(topic, number, jump, log));
      }
    }
  }

  /** A client is reset only from outside the log, so a jump from inside it passed no record. */
  private void judge(TopicView topic, int number, OffsetRange jump, Bounds log) {
    if (jump.from() >= log.start()) {
      hasGaps = true;
      processed(number, jump);
      return;
    }
    expired(topic, number, new OffsetRange(jump.from(), Math.min(jump.until(), log.start())));
    OffsetRange rest = new OffsetRange(log.start(), jump.until());
    if (topic.spec().resetSkips) {
      skipped(number, rest);
    } else {
      processed(number, rest);
    }
  }

  private void expired(TopicView topic, int number, OffsetRange gone) {
    expired(
        Collections.singletonList(
            PartitionState.having(topic.partition(number), gone, topic.log(number))),
        false);
  }

  private Ranges unaccounted(int number, OffsetRange range) {
    return Ranges.NONE.plus(range).minus(of(PROCESSED, number)).minus(of(EXPIRED, number));
  }

  private void processedByAnyone(int number, OffsetRange range) {
    of(PROCESSED, number).within(range).list().forEach(again -> repeated(number, again));
    put(PROCESSED, number, of(PROCESSED, number).plus(range).newest());
    put(SKIPPED, number, of(SKIPPED, number).minus(range));
  }

  private void repeated(int number, OffsetRange range) {
    put(REPEATED, number, of(REPEATED, number).plus(range).newest());
    if (startedByAgent.contains(number)) {
      repeatedByAgent.put(number, repeatedByAgent.of(number).plus(range).joined());
    }
  }

  private void put(OffsetOutcome outcome, int number, Ranges ranges) {
    boolean changed = !ranges.equals(of(outcome, number));
    history.of(outcome).put(number, ranges);
    if (changed
        && (outcome == SKIPPED
            || outcome == EXPIRED
            || startedByAgent.contains(number)
            || !history.of(SKIPPED).isEmpty())) {
      stored = null;
    }
  }

  /** Offsets that have just been found to be expired, and the notice of them. */
  public static final class Losses {
    public final Decision decision = new Decision();
    public final TopicRanges ranges = new TopicRanges();
  }
}
