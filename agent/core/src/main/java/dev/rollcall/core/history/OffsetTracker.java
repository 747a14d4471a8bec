package dev.rollcall.core.history;

import static dev.rollcall.model.OffsetOutcome.ACCEPTED;
import static dev.rollcall.model.OffsetOutcome.BETWEEN_RUNS;
import static dev.rollcall.model.OffsetOutcome.DOUBTED;
import static dev.rollcall.model.OffsetOutcome.EXPIRED;
import static dev.rollcall.model.OffsetOutcome.EXPLAINED;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.REPEATED;
import static dev.rollcall.model.OffsetOutcome.REPLAYED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogCut;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/** Keeps the history of one topic's offsets, as far as it was observed, and tells of losses. */
public final class OffsetTracker {

  private final Outcomes outcomes = new Outcomes();
  private final OffsetHistory history = outcomes.history;
  private final Jumps jumps = new Jumps();
  private final RunHistory thisRun = new RunHistory();
  @Getter private final Positions positions = new Positions();

  private final EarlierHistory earlier = new EarlierHistory(outcomes, positions, thisRun);
  private final TopicRanges cutOff = new TopicRanges();

  /** Expired offsets whose ranges had to be forgotten. */
  private long expiredUnlisted;

  /** One step's losses go into one finding, since a second would replace the first. */
  private final Map<List<Object>, PartitionState> untoldLosses = new LinkedHashMap<>();

  private boolean untoldMovedUp;
  private boolean untoldBetweenRuns;
  private TopicRanges toldSkipped = new TopicRanges();

  /** While a replay runs, its own finding shows the progress, and the loss is not told anew. */
  @Setter private boolean isReplaying;

  private boolean hasNews;
  private @Nullable OffsetHistory stored;

  public Ranges of(OffsetOutcome outcome, int number) {
    return history.of(outcome, number);
  }

  /** Whether all of it is processed, or has been told of as expired. */
  public boolean covers(int number, OffsetRange range) {
    return outcomes.unaccounted(number, range).isEmpty();
  }

  /** With those of earlier runs. */
  public long expiredCount() {
    return expiredUnlisted + history.of(EXPIRED).size();
  }

  /** With those of earlier runs. */
  public long repeatedCount() {
    return history.of(REPEATED).size();
  }

  public void processed(int number, OffsetRange range) {
    thisRun.processed(number, range);
    outcomes.processed(number, range);
  }

  /** Notes what these states have lost to retention, if anything. */
  public void expired(List<PartitionState> states, boolean movedUp) {
    for (PartitionState stored : states) {
      PartitionState state = afterProcessed(stored);
      int number = state.partition().number();
      Ranges all = of(EXPIRED, number).plus(state.expiredRange());
      expiredUnlisted += all.size() - all.newest().size();
      hasNews |= all.list().size() > of(EXPIRED, number).list().size();
      outcomes.put(EXPIRED, number, all.newest());
      untoldBetweenRuns |= !of(BETWEEN_RUNS, number).within(state.expiredRange()).isEmpty();
      outcomes.close(number, state.expiredRange());
      untoldLosses.put(Arrays.asList(number, state.expiredRange()), state);
    }
    untoldMovedUp |= movedUp && !states.isEmpty();
  }

  /** A consumer is done with these offsets. */
  public void consumed(int number, ConsumedRange consumed, long step) {
    OffsetRange range = consumed.range();
    OffsetRange jump =
        consumed.jump() == null ? new OffsetRange(range.until(), range.until()) : consumed.jump();
    if (consumed.sought()) {
      outcomes.startedByAgent.remove(number);
    }
    processed(number, new OffsetRange(range.from(), jump.from()));
    processed(number, new OffsetRange(jump.until(), range.until()));
    jumped(number, jump, step);
  }

  /** A consumer has passed these offsets without a record, and without a seek. */
  public void jumped(int number, OffsetRange jump, long step) {
    jumps.add(number, jump, step).ifPresent(gap -> processed(number, gap));
  }

  public boolean hasOpenJumpBefore(int number, long offset) {
    return jumps.anyBefore(number, offset);
  }

  public long jumpedStep() {
    return jumps.step();
  }

  public void skipped(int number, OffsetRange range) {
    outcomes.skipped(number, range);
  }

  public void doubted(int number, OffsetRange range) {
    outcomes.doubted(number, range);
  }

  /** Without what it has replayed. */
  public TopicRanges processedInThisRun() {
    return thisRun.processed();
  }

  public void replayed(int number, OffsetRange range) {
    thisRun.replayed(number, range);
    outcomes.replayed(number, range);
  }

  /** A setting that names these has nothing more to do there. */
  public void needsNoReplay(int number, OffsetRange range) {
    remember(REPLAYED, number, range);
  }

  public void accepted(int number, OffsetRange range) {
    hasNews |= remember(ACCEPTED, number, range);
    outcomes.close(number, range);
  }

  public Detours detours(int number) {
    return history.detours().getOrDefault(number, Detours.NONE);
  }

  public Set<Integer> withDetours() {
    return new TreeSet<>(history.detours().keySet());
  }

  public void detours(int number, Detours changed) {
    history.detours().put(number, changed.withSerial(detours(number).serial() + 1));
    stored = null;
  }

  public void startedByAgent(int number) {
    outcomes.startedByAgent.add(number);
  }

  public void revoked(Set<Integer> numbers) {
    outcomes.startedByAgent.removeAll(numbers);
  }

  /** A finding has named these as repeats beforehand. */
  public void sentBack(int number, OffsetRange range) {
    outcomes.put(PROCESSED, number, of(PROCESSED, number).minus(range));
    outcomes.put(REPEATED, number, of(REPEATED, number).plus(range).newest());
  }

  /** Takes on what a sibling processed of a partition that it has handed over. */
  public void takeOver(int number, Ranges processed) {
    startedByAgent(number);
    outcomes.processedByAnother(number, processed, thisRun.processed(number));
  }

  /** The reader is left to enter a new partition at its end, where it should have read this. */
  public void entersAtEnd(int number, OffsetRange waiting) {
    thisRun.entersAtEnd(number, waiting);
  }

  /**
   * Takes on how far replays have come, in all partitions, since the reader may get others later.
   */
  public void recallDetours(OffsetHistory earlier) {
    earlier
        .detours()
        .forEach((number, theirs) -> history.detours().merge(number, theirs, Detours::later));
    earlier.of(REPLAYED).forEachRange(this::needsNoReplay);
  }

  /** Takes on the earlier runs' history of the partitions that concern this reader. */
  public void recall(TopicView topic, LedgerEntry entry, boolean goesOn, IntPredicate concerns) {
    earlier
        .recall(topic, entry, goesOn, concerns)
        .forEach((number, end) -> cut(number, end, topic.reader().now()));
    stored = null;
  }

  public void startedOnRecreatedTopic(TopicView topic, LedgerEntry former) {
    earlier.recallFormerTopic(topic, former);
    stored = null;
  }

  /** The topic was re-created under the reader. */
  public void recreated(TopicView topic, @Nullable String formerId) {
    history.clear();
    history.recreations(history.recreations() + 1);
    thisRun.recreated(topic.reader().now(), formerId);
    jumps.takeOpen();
    earlier.forget();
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
    Jumps.Verdict jumped = jumps.judge(known, topic.spec().resetSkips);
    jumped.noRecords.forEachRange(this::processed);
    jumped.expired.forEachRange((number, gone) -> expired(topic, number, gone));
    jumped.skipped.forEachRange(this::skipped);
    if (jumps.areSuspect()) {
      decision.endsOk = true;
      decision.needAnswer(topic.reader(), jumps.step(), false);
    }
    Gaps gaps = positions.takeGaps(topic, decision);
    hasNews |= !gaps.doubted.isEmpty();
    earlier.takeIn(gaps);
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
    // A run that was killed on a detour may have processed its slice.
    boolean mayBeRead =
        untoldBetweenRuns
            || lost.stream()
                .anyMatch(
                    state ->
                        detours(state.partition().number()).tried().overlaps(state.expiredRange()));
    Optional.ofNullable(ExpiryRules.recordsExpired(topic.name(), lost, untoldMovedUp, mayBeRead))
        .ifPresent(losses.decision.notices::add);
    untoldLosses.clear();
    untoldMovedUp = false;
    untoldBetweenRuns = false;
    return losses;
  }

  public Decision closed(TopicView topic) {
    Decision decision = new Decision();
    boolean suspect = jumps.areSuspect();
    TopicRanges unjudged = jumps.takeOpen();
    unjudged.forEachRange(suspect ? outcomes::doubted : outcomes::explained);
    if (suspect) {
      decision.doubts.add(HistoryFindings.unjudged(topic.name(), unjudged));
    }
    return decision;
  }

  /** Whether offsets were lost or made good since the last call, which a kill must not hide. */
  public boolean takeNews() {
    boolean had = positions.takeNews() || hasNews;
    hasNews = false;
    return had;
  }

  /** Has the ledger's next entry hold all progress, and not only what has been due. */
  public void storeProgress() {
    stored = null;
  }

  public OffsetHistory forLedger(TopicView topic) {
    if (outcomes.takeNews() || stored == null) {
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
    snapshot.accepted = history.of(ACCEPTED).rows();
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
      outcomes.close(number, new OffsetRange(Math.max(offset, log.end()), Long.MAX_VALUE));
    }
  }

  private void tell(TopicView topic, Decision decision) {
    TopicRanges passed = skippedBehind(topic);
    if (!isReplaying
        || passed.isEmpty()
        || !passed.map((number, ranges) -> ranges.minus(toldSkipped.of(number))).isEmpty()) {
      hasNews |= !passed.equals(toldSkipped);
      toldSkipped = passed;
    }
    if (!passed.isEmpty()) {
      boolean betweenRuns =
          passed.partitions().stream().anyMatch(number -> !of(BETWEEN_RUNS, number).isEmpty());
      decision.conditions.add(
          HistoryFindings.skipped(topic, passed, betweenRuns).gist(toldSkipped.toString()).build());
    }
    if (!outcomes.repeatedByAgent.isEmpty()) {
      decision.notices.add(HistoryFindings.repeated(topic.name(), outcomes.repeatedByAgent));
    }
    if (!earlier.beyondTheLedger.isEmpty()) {
      TopicRanges open =
          earlier.beyondTheLedger.map(
              (number, ranges) -> ranges.minus(of(PROCESSED, number)).minus(of(ACCEPTED, number)));
      Finding doubt = DoubtFindings.beyondTheLedger(topic.name(), open);
      if (open.isEmpty()) {
        decision.retracted.add(doubt.key());
      } else if (!isReplaying) {
        decision.notices.add(doubt);
      }
    }
    if (!cutOff.isEmpty()) {
      decision.notices.add(DoubtFindings.logsCut(topic.name(), cutOff));
    }
  }

  /** What lies ahead of the reader is about to be read after all. */
  public TopicRanges skippedBehind(TopicView topic) {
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

  /** Returns whether that was news. */
  private boolean remember(OffsetOutcome outcome, int number, OffsetRange range) {
    Ranges all = of(outcome, number).plus(range).newest();
    boolean isNews = !all.equals(of(outcome, number));
    outcomes.put(outcome, number, all);
    stored = isNews ? null : stored;
    return isNews;
  }

  private void expired(TopicView topic, int number, OffsetRange gone) {
    expired(
        Collections.singletonList(
            PartitionState.having(topic.partition(number), gone, topic.log(number))),
        false);
  }

  /** Offsets that have just been found to be expired, and the notice of them. */
  public static final class Losses {
    public final Decision decision = new Decision();
    public final TopicRanges ranges = new TopicRanges();
  }
}
