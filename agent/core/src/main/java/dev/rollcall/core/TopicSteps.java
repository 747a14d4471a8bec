package dev.rollcall.core;

import dev.rollcall.core.TopicState.Step;
import dev.rollcall.core.history.LedgerSession;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.partitions.HandOvers;
import dev.rollcall.core.partitions.MissingPartitions;
import dev.rollcall.core.partitions.OtherJobs;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.replay.Replays;
import dev.rollcall.core.starts.StartsResult;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One decision on one topic: it calls each concern in turn, and carries out what that returns. */
@RequiredArgsConstructor
final class TopicSteps {
  private final TopicState topic;

  /** Whether the reader has left a plan untaken for long. */
  private final boolean overdue;

  /** It gets the topic's backlogs and gauges. */
  private final ReaderStatus status;

  private final Decision all = new Decision();

  /** The order is fixed: each step may rest on what those above it have settled or planned. */
  Decision decide() {
    topic.replays.takeRequests(topic.held);
    // Offsets outside a share may be long out of date, so nothing is judged until they are gone.
    if (keepToShare()) {
      return finished();
    }
    SiblingGroup siblings = topic.shared.groupOf(topic);
    TopicInfo known = topic.held.known();
    // What earlier runs did, since every start may hang on that.
    readLedger(siblings, known);
    siblings = topic.shared.groupOf(topic);
    // Where the partitions that the job has start.
    judgeStarts(handOver(siblings));
    take(topic.returns.decide(topic.held));
    if (known != null) {
      judgeRange(known);
      // Which partitions it lacks.
      findMissing(siblings, known);
      // What became of the offsets, and how far behind the job is.
      keepHistory(known);
      // What of that is to be brought back.
      replay(known);
      // Last, so that the entry has all of the above.
      take(topic.ledger.save(topic.held, topic::ledgerEntry));
    }
    return finished();
  }

  /** Returns whether partitions are about to be withheld. */
  private boolean keepToShare() {
    topic.held.withheld().keySet().removeIf(topic.held.held()::containsKey);
    take(Step.SHARE, topic.share.decide(topic.held, overdue));
    topic.applyCostOfShare();
    return !all.moves.isEmpty();
  }

  private void readLedger(SiblingGroup siblings, @Nullable TopicInfo known) {
    if (siblings.isLedBy(topic.held) && !siblings.speaksThrough(topic.held)) {
      all.wakeAt(siblings.completeAt(topic.held.settings()));
    }
    if (known == null) {
      return;
    }
    boolean settled = known.askedAt >= topic.siblingsSettleAt;
    // The account cannot wait, since the reader may be closed by then.
    if (!settled && (topic.ledger.hasRecalled() || !topic.held.type().showsProgress())) {
      topic.ledger.postpone();
      return;
    }
    LedgerSession.Result read =
        topic.ledger.decide(topic.held, known, siblings, settled, topic.shared::ledgerNames);
    take(Step.LEDGER, read.decision);
    topic.others.listed(read.otherJobs);
    if (read.formerTopic != null) {
      topic.history.startedOnRecreatedTopic(topic.held, read.formerTopic);
    }
    if (read.entry != null) {
      new TopicEvents(topic).recalled(read.entry, read.isForWriting);
    }
  }

  /** Returns the partitions whose hand-over is under way. */
  private Set<Integer> handOver(SiblingGroup siblings) {
    // A plan is made anew in each decision, or not at all.
    topic.held.in(Phase.PLANNED).forEach(number -> topic.held.held(number).enter(Phase.UNDECIDED));
    HandOvers.Result result =
        topic.handOvers.decide(topic.held, siblings, topic.boundaries.resumption());
    take(Step.HAND_OVERS, result.decision);
    return result.underWay;
  }

  private void judgeStarts(Set<Integer> handedOver) {
    StartsResult result =
        topic.starts.decide(topic.held, topic.ledgerStatus(), topic.samples, handedOver);
    topic.apply(result);
    all.include(result.decision);
    if (topic.held.known() == null || topic.held.isDoubted()) {
      all.needAnswer(topic.held.reader(), topic.held.createdStep(), false);
    }
  }

  private void judgeRange(TopicInfo known) {
    take(
        Step.OUT_OF_RANGE,
        topic.outOfRange.decide(
            topic.held,
            known,
            topic.ranges,
            all.moves.keySet(),
            mayReturnFromDetour(),
            this::mayLoseNothing));
  }

  /** A job that has gone on without the ledger's answer is judged as it stands. */
  private boolean mayReturnFromDetour() {
    return topic.ledgerStatus().isLoading()
        && topic.held.type().takesDetours()
        && topic.held.settings().repairs()
        && !topic.held.reliesOnCommits()
        && !topic.held.reader().hasGoneOn();
  }

  /** The ledger may be about to show that. */
  private boolean mayLoseNothing(PartitionState state) {
    Ranges processed = topic.history.of(OffsetOutcome.PROCESSED, state.partition().number());
    return topic.ledgerStatus().isLoading()
        || Ranges.NONE.plus(state.expiredRange()).minus(processed).isEmpty();
  }

  private void findMissing(SiblingGroup siblings, TopicInfo known) {
    HeldTopic held = topic.held;
    if (known.askedAt < topic.siblingsSettleAt || !held.in(Phase.OPENING).isEmpty()) {
      all.unfinished = true;
      all.wantsRetry |= known.askedAt < topic.ownListSettlesAt;
      return;
    }
    noteSupplied(siblings, known);
    OtherJobs.Result others = topic.others.decide(held, known, siblings, topic.ledgerStatus());
    take(Step.OTHER_JOBS, others.decision);
    held.progress().keepCountAt(others.highestLedgerCount);
    if (!held.type().subscribes() && siblings.suppliesAll(known.count())) {
      held.progress().suppliesAll();
    }
    take(
        Step.MISSING,
        topic.missing.decide(
            MissingPartitions.Input.builder()
                .topic(held)
                .known(known)
                .siblings(siblings)
                .ledger(topic.ledgerStatus())
                .resumption(topic.boundaries.resumption())
                .samples(topic.samples)
                .split(others.split)
                .withheldAt(topic.share.withheldAt())
                .omissionsCount(topic.ranges.omissionsCount(held))
                .overdue(overdue)
                .build()));
  }

  /**
   * Brings the ledger's next entry up to date with the job's own list. Most siblings have no entry.
   */
  private void noteSupplied(SiblingGroup siblings, TopicInfo known) {
    HeldTopic held = topic.held;
    OptionalInt countBehind = topic.starts.countForLedger(held, known, topic.ledgerStatus());
    all.wantsCommits |= countBehind.isPresent();
    if (!siblings.isLedBy(held)
        && !(topic.ledger.isWritable() && topic.ledger.usesWholeEntry())
        && held.progress().added().isEmpty()) {
      return;
    }
    Map<Integer, Long> supplied = new HashMap<>(siblings.supplied());
    // What a group gives one member is no list of the job's.
    supplied
        .keySet()
        .removeIf(
            number ->
                held.type().subscribes()
                    || HandOvers.isAheadOfTheStore(held, topic.boundaries.resumption(), number));
    held.progress()
        .saw(
            countBehind.orElse(known.count()),
            known.layout.id(),
            supplied,
            held.spec().isRecovered());
    if (held.progress().added().isEmpty()) {
      topic.boundaries.nothingAdded(held, topic.ledgerStatus());
    }
  }

  private void keepHistory(TopicInfo known) {
    HeldTopic held = topic.held;
    if (topic.shortLogs.areUnconfirmed()) {
      all.retry();
    }
    take(Step.ACCEPTED, topic.replays.accept(held, known));
    topic.history.positions().awaitsLedger(mayReturnFromDetour());
    take(Step.HISTORY, topic.history.decide(held, known));
    take(Step.GAPS, topic.samples.decide(held, all.wantsSamples));
    take(Step.LAG, topic.lag.decide(topic.lagInput(), known));
    take(Step.RANGES, topic.ranges.decide(held, topic.samples.areOut()));
    if (!topic.ledgerStatus().isLoading()) {
      OffsetTracker.Losses losses = topic.history.tellLosses(held);
      take(losses.decision);
      topic.lag.expired(losses.ranges);
    }
    take(topic.catchUp.decide(held, topic.history));
    addBacklogs(known);
  }

  private void replay(TopicInfo known) {
    HeldTopic held = topic.held;
    if (held.spec().isOffline() || held.spec().isDryRun()) {
      return;
    }
    if (held.type().takesDetours()) {
      shareReplayed();
    }
    topic.detours.tidy(held, topic.returns.pending());
    boolean ledgerWorks = topic.ledger.isWritable() && !topic.ledger.writeFailed();
    Replays.Result result =
        topic.replays.decide(held, known, topic.ledgerStatus(), topic.samples, ledgerWorks);
    take(Step.REPLAY, result.decision);
    result.next.forEach(
        (number, range) -> {
          Partition partition = held.partition(number);
          if (!all.moves.containsKey(partition)) {
            status.replays.put(partition, range);
          }
          if (topic.samples.forbidPace(held, number)) {
            status.unpaced.add(partition);
          }
        });
    status.recordedDetours.putAll(Partitions.of(held.name(), topic.detours.recorded()));
    status.awaitsLedger |= ledgerWorks && topic.detours.awaitsLedger();
    gauge(Gauge.REPLAY_REMAINING, result.remaining);
    gauge(Gauge.REPLAYED, result.read);
  }

  /** A partition may pass from one sibling to another, which must not replay it again. */
  private void shareReplayed() {
    if (topic.held.settings().replay().ranges().isEmpty()) {
      return;
    }
    for (TopicState sibling : topic.shared.members()) {
      if (sibling.ledger.slot() == topic.ledger.slot()
          && sibling.held.spec().sharesGroupWith(topic.held.spec())) {
        for (int number : topic.held.held().keySet()) {
          sibling
              .history
              .of(OffsetOutcome.REPLAYED, number)
              .list()
              .forEach(done -> topic.history.needsNoReplay(number, done));
        }
      }
    }
  }

  private void addBacklogs(TopicInfo known) {
    HeldTopic held = topic.held;
    Set<Integer> behind = new HashSet<>(topic.missing.unread());
    behind.addAll(topic.others.unread());
    gauge(Gauge.PARTITIONS_UNREAD, behind.size());
    for (int number : held.in(Phase.CATCHING_UP)) {
      behind.add(number);
      status.catchingUp.add(held.partition(number));
      if (topic.samples.forbidPace(held, number)) {
        status.unpaced.add(held.partition(number));
      }
      all.unfinished = true;
    }
    gauge(Gauge.PARTITIONS_KNOWN, known.count());
    gauge(Gauge.PARTITIONS_READ, held.held().size());
    gauge(
        Gauge.PARTITIONS_ADDED,
        topic.rewound.size()
            + held.held().values().stream().filter(HeldPartition::isAdded).count());
    gauge(
        Gauge.BACKLOG,
        known.states(behind, held.positions()).stream().mapToLong(PartitionState::waiting).sum());
    gauge(Gauge.EXPIRED, topic.history.expiredCount());
    gauge(Gauge.SKIPPED, topic.history.skippedBehind(held).size());
    gauge(Gauge.REPEATED, topic.history.repeatedCount());
    topic.lag.addTo(status.gauges, known);
  }

  private Decision finished() {
    HeldTopic held = topic.held;
    held.wantCommits(
        all.wantsCommits || held.type().hidesAssignment() || topic.starts.wantsFirstCommits(held),
        all.usesCommits);
    String failure = all.lacksCommits ? held.commitFailure() : null;
    topic.conditions.put(
        Step.COMMITS,
        failure == null
            ? Collections.emptyList()
            : Collections.singletonList(StreamFindings.noCommits(topic.name(), failure)));
    topic.standing = topic.shared.standingOf(topic);
    return all;
  }

  private void gauge(Gauge gauge, long value) {
    status.gauges.merge(gauge, value, Long::sum);
  }

  private void take(Step step, Decision decision) {
    topic.apply(step, decision);
    all.include(decision);
  }

  private void take(Decision decision) {
    topic.apply(decision);
    all.include(decision);
  }
}
