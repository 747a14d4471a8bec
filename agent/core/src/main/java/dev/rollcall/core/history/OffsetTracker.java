package dev.rollcall.core.history;

import static dev.rollcall.model.OffsetOutcome.BETWEEN_RUNS;
import static dev.rollcall.model.OffsetOutcome.DOUBTED;
import static dev.rollcall.model.OffsetOutcome.EXPIRED;
import static dev.rollcall.model.OffsetOutcome.EXPLAINED;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.REPEATED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogCut;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Keeps the history of one topic's offsets, as far as it was observed, and tells of losses. */
public final class OffsetTracker {

  /** A compacted backlog has a jump in every poll. Beyond these, the narrowest counts as a gap. */
  private static final int MAX_OPEN_JUMPS = 8;

  private static final Set<OffsetOutcome> OPEN = EnumSet.of(SKIPPED, DOUBTED, BETWEEN_RUNS);

  private final OffsetHistory history = new OffsetHistory();
  private final RunHistory thisRun = new RunHistory();
  @Getter private final Positions positions = new Positions();

  /** The partitions whose earlier history it has taken on. */
  private final Set<Integer> recalled = new HashSet<>();

  /** What this run has found, for its findings. */
  private final TopicRanges beyondTheLedger = new TopicRanges();

  /** What the last run failed in, and was not seen to go on from. */
  private final TopicRanges lastFailures = new TopicRanges();

  private final TopicRanges cutOff = new TopicRanges();

  /** Where a repeat is the agent's doing. The job's own retries are its own business. */
  private final Set<Integer> startedByAgent = new HashSet<>();

  private final TopicRanges repeatedByAgent = new TopicRanges();

  /** Jumps that only an answer from {@link #jumpedStep} on can judge. */
  private final Map<Integer, List<OffsetRange>> jumps = new TreeMap<>();

  @Getter private long jumpedStep;
  private boolean hasGaps;
  private boolean hasRecalled;

  /** Expired offsets whose ranges had to be forgotten. */
  private long expiredUnlisted;

  /** One step's losses go into one finding, since a second would replace the first. */
  private final Map<List<Object>, PartitionState> untoldLosses = new LinkedHashMap<>();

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
    for (PartitionState stored : states) {
      PartitionState state = afterProcessed(stored);
      int number = state.partition().number();
      Ranges all = of(EXPIRED, number).plus(state.expiredRange());
      expiredUnlisted += all.size() - all.newest().size();
      hasNews |= all.list().size() > of(EXPIRED, number).list().size();
      put(EXPIRED, number, all.newest());
      close(number, state.expiredRange());
      untoldLosses.put(Arrays.asList(number, state.expiredRange()), state);
    }
    untoldMovedUp |= movedUp && !states.isEmpty();
  }

  /** The job has passed these unseen, and nothing tells whether they were processed. */
  public void doubted(int number, OffsetRange range) {
    Ranges open =
        unaccounted(number, range).minus(of(SKIPPED, number)).minus(of(EXPLAINED, number));
    put(DOUBTED, number, of(DOUBTED, number).plus(open).joined());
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

  /**
   * Takes on the earlier runs' history of some partitions. What was processed counts only if the
   * job goes on from there, and does not start over.
   */
  public void recall(TopicView topic, LedgerEntry entry, boolean goesOn, IntPredicate concerns) {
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
          .forEach(startedByAgent::add);
    }
    TopicInfo known = Objects.requireNonNull(topic.known());
    Map<Integer, Long> cuts = LedgerRules.cutLogs(entry, known.bounds);
    positions.recall(earlier, wanted);
    history.recreations(Math.max(history.recreations(), earlier.recreations()));
    Set<Integer> numbers = new TreeSet<>(earlier.positions().keySet());
    earlier.outcomes().values().forEach(ranges -> numbers.addAll(ranges.partitions()));
    numbers.removeIf(number -> !wanted.test(number));
    for (int number : numbers) {
      recall(earlier, number, goesOn || cuts.containsKey(number));
      Optional.ofNullable(cuts.get(number))
          .ifPresent(end -> cut(number, end, topic.reader().now()));
    }
    recalled.addAll(numbers);
    hasRecalled = true;
    stored = null;
  }

  /** The ledger's entry was for an earlier topic of this name. */
  public void startedOnRecreatedTopic(TopicView topic, LedgerEntry former) {
    if (!hasRecalled) {
      hasRecalled = true;
      thisRun.recreated(topic.reader().joinedAt(), former.topicId());
      history.recreations(former.account().recreations() + 1);
      positions.recall(former.account(), number -> false);
      positions.startOnRecreatedTopic(Objects.requireNonNull(topic.known()).count());
      stored = null;
    }
  }

  /** The topic was re-created under the reader. */
  public void recreated(TopicView topic, @Nullable String formerId) {
    history.clear();
    history.recreations(history.recreations() + 1);
    thisRun.recreated(topic.reader().now(), formerId);
    jumps.clear();
    lastFailures.clear();
    Gaps passed = positions.recreated(topic);
    passed.skipped.forEachRange(this::skipped);
    passed.doubted.forEachRange(this::doubted);
    hasNews = true;
    stored = null;
  }

  /** The offsets from here on will be other records, which a reader beyond them skips. */
  public void cut(int number, long end, long now) {
    OffsetRange gone =
        new OffsetRange(end, Math.max(of(PROCESSED, number).until(), positions.offsetIn(number)));
    history.cut(number, new LogCut(end, now));
    thisRun.cut(number, end);
    positions.cut(number, end);
    cutOff.add(number, gone);
    skipped(number, gone);
    hasNews = true;
  }

  /** Judges jumps and starts, and tells what was skipped or repeated. */
  public Decision decide(TopicView topic, TopicInfo known) {
    Decision decision = new Decision();
    judgeJumps(topic, known);
    if (!jumps.isEmpty() && !hasGaps) {
      decision.endsOk = true;
      decision.needAnswer(topic.reader(), jumpedStep, false);
    }
    takeIn(positions.takeGaps(topic, decision));
    decision.unfinished |= positions.awaitsAStart();
    for (int number : new ArrayList<>(history.of(SKIPPED).partitions())) {
      boolean holds = topic.held().containsKey(number);
      Bounds log = known.bounds.get(number);
      // Another member may have read it since.
      if (log != null && (holds || !topic.type().subscribes())) {
        keepInsideTheLog(topic, number, log);
      }
      if (holds && !of(SKIPPED, number).isEmpty()) {
        decision.unfinished = true;
        decision.endsOk = true;
      }
    }
    tell(topic, decision);
    stored = positions.isDue(topic, decision) ? null : stored;
    return decision;
  }

  /** Tells of all that has expired since the last call. */
  public Losses tellLosses(TopicView topic) {
    // The ledger may have answered since.
    List<PartitionState> lost =
        untoldLosses.values().stream()
            .map(this::afterProcessed)
            .sorted(Comparator.comparing(PartitionState::partition))
            .collect(Collectors.toList());
    Losses losses = new Losses();
    lost.forEach(state -> losses.ranges.add(state.partition().number(), state.expiredRange()));
    Optional.ofNullable(ExpiryRules.recordsExpired(topic.name(), lost, untoldMovedUp))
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
      unjudged.forEachRange(this::doubted);
      decision.doubts.add(HistoryFindings.unjudged(topic.name(), unjudged));
    } else {
      jumps.forEach((number, ranges) -> ranges.forEach(range -> explained(number, range)));
    }
    return decision;
  }

  /** Whether offsets were lost or made good since the last call, which a kill must not hide. */
  public boolean takeNews() {
    boolean had = positions.takeNews() || hasNews;
    hasNews = false;
    return had;
  }

  /** Mere progress is stored only this often, which spares the ledger a write for each batch. */
  public void storeProgress() {
    stored = null;
  }

  public OffsetHistory forLedger(TopicView topic) {
    if (stored == null) {
      OffsetHistory account = history.copy();
      positions.recordIn(account, topic);
      stored = account;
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
    snapshot.doubted = history.of(DOUBTED).rows();
    snapshot.explained = history.of(EXPLAINED).rows();
    history
        .cuts()
        .forEach(
            (number, cut) ->
                snapshot.cuts.add(Arrays.asList((long) number, cut.offset(), cut.foundAt())));
    positions.recordIn(snapshot, topic);
    return snapshot;
  }

  private void recall(OffsetHistory earlier, int number, boolean goesOn) {
    thisRun.recalled(number, earlier.of(PROCESSED, number));
    // Beside a skipped range, it also shows that the job went on past that.
    if (goesOn || !earlier.of(SKIPPED, number).isEmpty()) {
      earlier.of(PROCESSED, number).list().forEach(range -> processedByAnyone(number, range));
    }
    for (OffsetOutcome outcome : EnumSet.complementOf(EnumSet.of(PROCESSED))) {
      put(outcome, number, of(outcome, number).plus(earlier.of(outcome, number)));
    }
    put(EXPIRED, number, of(EXPIRED, number).minus(of(PROCESSED, number)));
    history.settle(number);
    lastFailures.put(
        number,
        of(SKIPPED, number)
            .minus(of(BETWEEN_RUNS, number))
            .minus(new OffsetRange(0, earlier.of(PROCESSED, number).until())));
    Optional.ofNullable(earlier.cuts().get(number))
        .ifPresent(cut -> history.cuts().putIfAbsent(number, cut));
  }

  private void takeIn(Gaps gaps) {
    gaps.explained.forEachRange(this::explained);
    if (!gaps.skipped.isEmpty() || !gaps.doubted.isEmpty()) {
      // A run that was not seen may have made those good, so they belong to the gap.
      TopicRanges gap = gaps.doubted.isEmpty() ? gaps.skipped : gaps.doubted;
      lastFailures.forEach(
          (number, failed) ->
              failed
                  .within(new OffsetRange(0, positions.startIn(number)))
                  .list()
                  .forEach(
                      range -> {
                        close(number, range);
                        gap.add(number, range);
                      }));
      lastFailures.clear();
    }
    gaps.skipped.forEachRange(
        (number, gap) -> {
          Ranges fresh = unaccounted(number, gap).minus(of(SKIPPED, number));
          put(BETWEEN_RUNS, number, of(BETWEEN_RUNS, number).plus(fresh).joined());
          skipped(number, gap);
        });
    gaps.doubted.forEachRange(
        (number, gap) -> {
          doubted(number, gap);
          of(DOUBTED, number).within(gap).list().forEach(open -> beyondTheLedger.add(number, open));
          hasNews = true;
        });
  }

  /**
   * What retention has taken is expired. What lies beyond the log and the reader is not skipped.
   */
  private void keepInsideTheLog(TopicView topic, int number, Bounds log) {
    of(SKIPPED, number)
        .within(new OffsetRange(0, log.start()))
        .list()
        .forEach(gone -> expired(topic, number, gone));
    long offset = positions.offsetIn(number);
    if (offset >= 0) {
      close(number, new OffsetRange(Math.max(offset, log.end()), Long.MAX_VALUE));
    }
  }

  private void tell(TopicView topic, Decision decision) {
    TopicRanges passed = skippedBehind(topic);
    hasNews |= !passed.equals(toldSkipped);
    toldSkipped = passed;
    if (!passed.isEmpty()) {
      boolean betweenRuns =
          passed.partitions().stream().anyMatch(number -> !of(BETWEEN_RUNS, number).isEmpty());
      decision.conditions.add(HistoryFindings.skipped(topic.name(), passed, betweenRuns));
    }
    if (!repeatedByAgent.isEmpty()) {
      decision.notices.add(HistoryFindings.repeated(topic.name(), repeatedByAgent));
    }
    if (!beyondTheLedger.isEmpty()) {
      decision.notices.add(DoubtFindings.beyondTheLedger(topic.name(), beyondTheLedger));
    }
    if (!cutOff.isEmpty()) {
      decision.notices.add(DoubtFindings.logsCut(topic.name(), cutOff));
    }
  }

  /** What lies ahead of the reader is about to be read after all. */
  private TopicRanges skippedBehind(TopicView topic) {
    return history
        .of(SKIPPED)
        .map(
            (number, skipped) -> {
              PartitionView partition = topic.held().get(number);
              Bounds log = topic.log(number);
              long passed =
                  partition == null
                      ? topic.type().subscribes() ? positions.offsetIn(number) : 0
                      : Math.max(partition.passed(), positions.startIn(number));
              // A log that was cut, or made anew, has yet to get the records that a reader beyond
              // it skips.
              boolean isShort =
                  log != null
                      && (history.cuts().containsKey(number)
                          || !of(BETWEEN_RUNS, number).isEmpty()
                          || history.recreations() > 0);
              return skipped.within(
                  new OffsetRange(
                      0, log != null && isShort ? Math.min(passed, log.end()) : passed));
            });
  }

  /** A commit may lie before a transaction marker that the consumer has passed. */
  private PartitionState afterProcessed(PartitionState state) {
    Ranges lost =
        Ranges.NONE.plus(state.expiredRange()).minus(of(PROCESSED, state.partition().number()));
    long from = lost.isEmpty() ? state.bounds().start() : lost.list().get(0).from();
    return from == state.expiredRange().from()
        ? state
        : new PartitionState(state.partition(), from, state.bounds());
  }

  private void explained(int number, OffsetRange range) {
    put(EXPLAINED, number, of(EXPLAINED, number).plus(range).newest());
    close(number, range);
  }

  /** These offsets are open no longer. */
  private void close(int number, OffsetRange range) {
    for (OffsetOutcome open : OPEN) {
      put(open, number, of(open, number).minus(range));
    }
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
    close(number, range);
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
        && (OPEN.contains(outcome)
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
