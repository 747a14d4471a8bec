package dev.rollcall.core;

import dev.rollcall.core.history.BoundaryLog;
import dev.rollcall.core.history.LedgerSession;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.history.ShortLogs;
import dev.rollcall.core.lag.Lag;
import dev.rollcall.core.partitions.CatchUp;
import dev.rollcall.core.partitions.GivenRanges;
import dev.rollcall.core.partitions.HandOvers;
import dev.rollcall.core.partitions.LogSamples;
import dev.rollcall.core.partitions.MissingPartitions;
import dev.rollcall.core.partitions.OtherJobs;
import dev.rollcall.core.partitions.ShareEnforcer;
import dev.rollcall.core.replay.DetourLog;
import dev.rollcall.core.replay.DetourReturns;
import dev.rollcall.core.replay.Replays;
import dev.rollcall.core.starts.OffsetsOutOfRange;
import dev.rollcall.core.starts.PartitionStarts;
import dev.rollcall.core.starts.StartsResult;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.Phase;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.LookupRequest;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that the core knows of one reader and one topic: what it holds, and each concern's own state.
 * No concern knows this class. Each reads a view, and its decision is carried out here.
 */
final class TopicState {
  /** The steps that return conditions. One that cannot run leaves its last ones standing. */
  enum Step {
    LEDGER_WRITE,
    SHARE,
    LEDGER,
    HAND_OVERS,
    COMMITS,
    OUT_OF_RANGE,
    OTHER_JOBS,
    MISSING,
    ACCEPTED,
    HISTORY,
    REPLAY,
    GAPS,
    LAG,
    RANGES
  }

  final HeldTopic held;
  final SharedTopic shared;
  final Outbox outbox;

  /** As the ledger has given it, with the home folder filled in. Empty until then. */
  String ledgerAddress = "";

  final ShareEnforcer share = new ShareEnforcer();
  final LedgerSession ledger = new LedgerSession();
  final BoundaryLog boundaries = new BoundaryLog();
  final HandOvers handOvers = new HandOvers();
  final PartitionStarts starts = new PartitionStarts();
  final OffsetsOutOfRange outOfRange = new OffsetsOutOfRange();
  final OtherJobs others = new OtherJobs();
  final MissingPartitions missing = new MissingPartitions();
  final OffsetTracker history;
  final DetourLog detours;
  final DetourReturns returns = new DetourReturns();
  final Replays replays;
  final ShortLogs shortLogs = new ShortLogs();
  final LogSamples samples = new LogSamples();
  final Lag lag = new Lag();
  final GivenRanges ranges = new GivenRanges();
  final CatchUp catchUp = new CatchUp();
  final Map<Step, List<Finding>> conditions = new EnumMap<>(Step.class);

  /** Own partitions that the agent has sent back to their start. */
  final Set<Integer> rewound = new HashSet<>();

  /** Those that the job stores offsets for, and that only the agent puts on its list. */
  final Set<Integer> unlisted = new TreeSet<>();

  /**
   * Only answers from then on count, after a sibling, or this reader itself, gave partitions up.
   */
  long siblingsSettleAt;

  long ownListSettlesAt;

  /** What its last decision took its siblings to be. */
  SharedTopic.@Nullable Standing standing;

  TopicState(HeldTopic held, SharedTopic shared, Outbox outbox, OffsetTracker history) {
    this.history = history;
    this.detours = new DetourLog(history);
    this.replays = new Replays(history, detours);
    this.held = held;
    this.shared = shared;
    this.outbox = outbox;
  }

  String name() {
    return held.name();
  }

  LedgerStatus ledgerStatus() {
    return ledger.status(held);
  }

  Lag.Input lagInput() {
    return new Lag.Input(held, missing.unread(), missing.whyUnread() != null);
  }

  /** Carries out what concerns the core's own state. Moves are for the job's thread. */
  void apply(Decision decision) {
    decision.planned.forEach(number -> held.held(number).enter(Phase.PLANNED));
    held.progress().endCatchUp(decision.caughtUp);
    decision.caughtUp.forEach(held::settle);
    decision.settled.forEach(held::settle);
    history.expired(decision.expired, false);
    outbox.add(decision);
  }

  void apply(Step step, Decision decision) {
    conditions.put(step, decision.conditions);
    apply(decision);
  }

  void apply(StartsResult result) {
    result.searching.forEach(
        number -> held.held(number).changePending(start -> start.withSearched(true)));
    result.enteredAtEnd.forEach(history::entersAtEnd);
    starts.takeDoubted().forEachRange(history::doubted);
    result.expectedAtZero.forEach(number -> expect(number, 0));
    result.ownStarts.forEach(
        (number, offset) -> {
          held.held(number).startsAt(offset, held.spec().isRecovered());
          if (held.held(number).choice() == null) {
            expect(number, offset);
          }
        });
    apply(result.decision);
  }

  /** Tells what a share has cost the job, and takes that out of its ledger entry. */
  void applyCostOfShare() {
    ShareEnforcer.Cost cost = share.cost(held, history);
    held.progress().giveUp(cost.givenUp);
    boundaries.giveUp(cost.givenUp);
    apply(cost.decision);
  }

  LedgerEntry ledgerEntry() {
    LedgerEntry entry = held.progress().entry();
    if (!ledger.usesWholeEntry() || entry.isAccountOnly()) {
      TopicLayout layout = held.lastLayout();
      return LedgerEntry.ofAccount(layout == null ? null : layout.id(), history.forLedger(held));
    }
    return entry.withAccount(history.forLedger(held)).withBoundaries(boundaries.recorded());
  }

  void forgetRequests() {
    ledger.forgetRequests();
    samples.forgetRequests();
    starts.forgetRequests();
    missing.forgetRequests();
    replays.forgetRequests();
  }

  void releaseLedger() {
    history.storeProgress();
    apply(ledger.release(held, this::ledgerEntry));
  }

  /** The topic is no longer checked, so nothing that a check has found still holds. */
  void withdraw() {
    conditions.clear();
    held.forgetAnswer();
    releaseLedger();
  }

  void addTo(LookupRequest request, boolean jobWaits) {
    request.topics.add(name());
    request.timestamps.add(lag.request(lagInput(), shared.heldBelow(), jobWaits));
    String group = held.spec().group;
    if (held.wantsCommits() && group != null) {
      request.commits.computeIfAbsent(group, any -> new TreeSet<>()).add(name());
    }
    held.held().values().forEach(HeldPartition::requestSent);
    shortLogs.requestSent(held, history);
  }

  /** Whether a verdict hangs on the ledger's first answer, or on a second one from the cluster. */
  boolean awaitsSecondAnswer() {
    return held.isDoubted()
        || outOfRange.isUnconfirmed()
        || ledgerStatus().isLoading()
        || (held.reader().lastBatchFailed && samples.areOut());
  }

  private void expect(int number, long offset) {
    held.held(number)
        .expect(offset)
        .ifPresent(jump -> history.jumped(number, jump, held.reader().step()));
  }
}
