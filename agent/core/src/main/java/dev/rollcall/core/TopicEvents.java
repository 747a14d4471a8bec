package dev.rollcall.core;

import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.history.LedgerRules;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.history.Positions;
import dev.rollcall.core.history.Progress;
import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.step.PartitionView.Commit;
import dev.rollcall.core.step.PendingStart;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Detour;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What each event does to one of a reader's topics. It only notes facts, and decides nothing. */
final class TopicEvents {
  /** Siblings that close one after the other have not left partitions unread. */
  private static final long SETTLE_MILLIS = 1_000;

  private final TopicState topic;
  private final HeldTopic held;
  private final Progress progress;
  private final OffsetTracker history;
  private final Positions positions;

  TopicEvents(TopicState topic) {
    this.topic = topic;
    this.held = topic.held;
    this.progress = held.progress();
    this.history = topic.history;
    this.positions = history.positions();
  }

  void sawCount(int count) {
    topic.starts.sawCount(held, count);
  }

  void assigned(Set<Integer> gained, int topicSize) {
    gained.forEach(
        number ->
            held.held()
                    .computeIfAbsent(number, any -> new HeldPartition(Phase.OPENING, step()))
                    .isAdded =
                false);
    Set<Integer> first = topic.starts.assigned(held, gained, topicSize);
    gained.forEach(number -> held.held(number).isFirstOfGroup = first.contains(number));
  }

  void unlisted(Set<Integer> numbers) {
    if (!held.settings().repairs()) {
      topic.outbox.doubt(StreamFindings.failsOnUnlisted(held.name(), numbers));
      return;
    }
    topic.unlisted.addAll(numbers);
    topic.unlisted.removeIf(number -> held.settings().rulesOut(held.name(), number));
    if (!topic.unlisted.isEmpty()) {
      topic.outbox.notice(StreamFindings.readsUnlisted(held.name(), topic.unlisted));
    }
  }

  void inherited(Set<Integer> numbers) {
    numbers.forEach(number -> held.held().put(number, new HeldPartition(Phase.READING, step())));
  }

  void resumed(Map<Integer, Long> offsets) {
    progress.add(offsets.keySet(), Reason.NAMED, false);
    offsets.forEach(
        (number, offset) -> {
          held.add(number).resumedAt(offset);
          held.settle(number);
        });
  }

  void revoked(Set<Integer> numbers) {
    topic.apply(topic.starts.revoked(held, numbers, topic.samples));
    history.revoked(numbers);
    positions.leave(held, numbers, false);
    progress.endCatchUp(numbers);
    leaveToSiblings(numbers);
    held.withheld().keySet().removeAll(numbers);
    held.held().keySet().removeAll(numbers);
    topic.ownListSettlesAt = topic.siblingsSettleAt;
  }

  void takenOver(int number, long position) {
    HeldPartition partition = held.held(number);
    partition.enter(Phase.OPENING);
    partition.position = null;
    partition.changePending(
        start -> start.withHandOver(new PendingStart.HandOver(position, Long.MAX_VALUE)));
  }

  /** The job means to read all again, so no start is moved up. */
  void rewound() {
    for (HeldPartition partition : held.held().values()) {
      PendingStart.HandOver handOver =
          partition.isSettled() ? null : partition.pendingStart().handOver();
      if (handOver != null) {
        partition.changePending(
            start -> start.withHandOver(handOver.withMovedUpFromAtMost(Long.MIN_VALUE)));
      }
    }
  }

  void refused(Set<Integer> numbers, Reason why) {
    topic.missing.refused(why);
    positions.leave(held, numbers, false);
    progress.endCatchUp(numbers);
    held.held().keySet().removeAll(numbers);
    if (why == Reason.RESTORES_ASSIGNMENT) {
      // Such a job goes back to its store for all that it has.
      held.held().keySet().forEach(history::startedByAgent);
    }
  }

  void paused(Map<Integer, Boolean> forLong) {
    topic.missing.paused(forLong);
  }

  void opened(Map<Integer, Long> choices) {
    Set<Integer> opening = held.in(Phase.OPENING);
    opening.forEach(
        number ->
            held.held(number).choice = choices.getOrDefault(number, held.held(number).choice));
    returnFromDetours(opening, false);
    boolean storeSpeaksForGroup = topic.starts.opened(held, opening, choices);
    for (int number : opening) {
      held.held(number).isFirstOfGroup |= storeSpeaksForGroup;
      held.held(number).opened(step());
    }
  }

  void reopened(Set<Integer> numbers) {
    numbers.forEach(number -> held.held(number).reopened());
    numbers.forEach(positions::reopened);
  }

  /** The job's seek always wins. */
  void sought(int number) {
    HeldPartition partition = held.held().get(number);
    if (partition != null) {
      topic.returns.moved(number);
      partition.uncheckedStart = null;
      if (partition.phase().isUndecided()) {
        held.settle(number);
      }
    }
  }

  void storedWhileOpening() {
    held.held().values().forEach(HeldPartition::storedWhileOpening);
  }

  /** The job's own listener may commit, so going on to it counts where an answer was awaited. */
  void wentOn(boolean lacksAnAnswer) {
    boolean checkFailed = lacksAnAnswer || held.commitFailure() != null || held.isAbsent();
    held.held()
        .forEach(
            (number, partition) -> {
              if (partition.phase().isUndecided()) {
                partition.entered(checkFailed, held.type().readsInBatches());
              } else if (partition.phase() == Phase.OPENING
                  && topic.starts.mayBeLate(held, topic.ledgerStatus(), number, partition)) {
                partition.changePending(start -> start.withUnwatched(true));
              }
            });
  }

  /** Returns whether judging them takes a new check. */
  boolean rangesGiven(Map<Integer, OffsetRange> ranges) {
    ranges.forEach(
        (number, range) -> {
          held.held(number).position = range.size() > 0 ? Long.valueOf(range.from()) : null;
          held.settle(number);
        });
    return topic.ranges.given(held, ranges);
  }

  void rangesTaken() {
    topic
        .ranges
        .take()
        .forEach(
            (number, range) -> {
              HeldPartition partition = held.held(number);
              // The agent may have moved its start up.
              long from = partition.position == null ? range.from() : partition.position;
              positions.named(held, number, new OffsetRange(from, Math.max(from, range.until())));
              partition.passed = positions.offsetIn(number);
            });
    held.held().values().forEach(partition -> partition.position = null);
  }

  void consumed(Map<Integer, List<ConsumedRange>> ranges) {
    ranges.forEach(
        (number, some) -> {
          HeldPartition partition = held.held().get(number);
          if (partition == null) {
            return;
          }
          for (ConsumedRange range : some) {
            partition.consumed(range).ifPresent(jump -> history.jumped(number, jump, step()));
            history.consumed(number, range, step());
            positions.consumed(held, number, range);
          }
          if (partition.isAdded() && some.stream().anyMatch(ConsumedRange::hasRecords)) {
            progress.processed(Collections.singletonMap(number, partition.passed()));
          }
        });
  }

  void batchSubmitted(Map<Integer, OffsetRange> ranges) {
    topic.boundaries.submitted(held, ranges);
    positions.submitted(held, ranges);
  }

  void batchSucceeded(Map<Integer, OffsetRange> ranges, boolean resumable) {
    Map<Integer, Long> until = new HashMap<>();
    ranges.forEach(
        (number, range) -> {
          history.processed(number, range);
          until.put(number, range.until());
          Optional.ofNullable(held.held().get(number))
              .ifPresent(partition -> partition.passed = range.until());
        });
    topic.boundaries.succeeded(held, ranges, resumable);
    positions.batchEnded(held, ranges, true);
    if (resumable) {
      progress.processed(until);
    }
  }

  void reachedEnd(Set<Integer> numbers) {
    topic.apply(topic.catchUp.reachedEnd(held, history, numbers));
  }

  void batchFailed(Map<Integer, OffsetRange> ranges) {
    progress.failed(ranges.keySet());
    ranges.forEach(history::skipped);
    positions.batchEnded(held, ranges, false);
  }

  void passesExpired(Map<Integer, OffsetRange> gone) {
    List<PartitionState> states = new ArrayList<>();
    gone.forEach(
        (number, range) -> {
          if (!history.covers(number, range)) {
            states.add(PartitionState.having(held.partition(number), range, held.log(number)));
          }
        });
    history.expired(states, true);
  }

  void detoursPlanned(Map<Integer, Detour> detours) {
    topic.detours.planned(held, detours);
  }

  void detoursWritten(Map<Integer, Detours> detours) {
    topic.detours.written(detours);
  }

  void replayed(Map<Integer, OffsetRange> ranges) {
    ranges.forEach(topic.replays::read);
  }

  void jumpedOnDetour(Map<Integer, OffsetRange> jumps) {
    jumps.forEach((number, jump) -> topic.replays.jumped(number, jump, step()));
  }

  void detoursEnded(Set<Integer> numbers, DetourEnd how) {
    numbers.forEach(number -> topic.replays.ended(held, number, how));
  }

  void needsFetchSize(long bytes) {
    progress.needsFetchSize(bytes);
  }

  void answered(LookupResponse response) {
    TopicLayout inLedger = topic.ledger.unconfirmedLayout();
    TopicLayout recorded = inLedger == null ? topic.shared.layout : inLedger;
    boolean isShort = held.isShortIn(response, recorded);
    TopicInfo said = response.topics.get(held.name());
    if (said != null && !isShort) {
      sawCount(said.count());
    }
    TopicLayout before = held.lastLayout();
    TopicInfo known = response.failure == null ? held.takeIn(response, isShort, recorded) : null;
    if (known == null) {
      return;
    }
    topic.shared.layout = known.layout;
    forgetCheckedStarts();
    compareLogs(known, before);
    if (held.type().hidesAssignment()) {
      holdAll(known, before == null);
    }
    held.held()
        .forEach(
            (number, partition) -> {
              partition.answered();

              if (partition.commit() == Commit.UNKNOWN
                  && held.hasCommits()
                  && known.step >= partition.assignedStep()) {
                partition.commitIs(topic.starts.commitOf(held, number), held.commits().get(number));
              }
            });
    topic.starts.answered(held, known);
    positions.answered(held);
    history.storeProgress();
    topic.ledger.checked();
  }

  void boundsRefreshed(Map<Integer, Bounds> bounds) {
    held.refresh(bounds);
    forgetCheckedStarts();
  }

  void logsSampled(Map<Partition, LogSample> samples) {
    topic.samples.answered(
        Partitions.byTopic(samples).getOrDefault(held.name(), Collections.emptyMap()));
  }

  void foundByTime(Request.FindByTime search, Map<Partition, Long> offsets) {
    topic.starts.foundByTime(search, offsets);
    topic.missing.foundByTime(search, offsets);
    topic.replays.foundByTime(search, offsets);
  }

  void ledgerLoaded(LedgerResponse response) {
    topic.ledger.loaded(response, step());
    topic.ledgerAddress = response.address.isEmpty() ? topic.ledgerAddress : response.address;
    held.compareWithLedger(topic.ledger.unconfirmedLayout());
  }

  void ledgerWritten(@Nullable String failure) {
    topic.apply(TopicState.Step.LEDGER_WRITE, topic.ledger.written(held, failure));
  }

  /**
   * An earlier run's entry fits the topic. A run that only reports does not go on with its backlog.
   */
  void recalled(LedgerEntry entry, boolean forWriting) {
    // First, since all that follows compares the job's starts with the entry.
    topic.returns.recall(entry.account());
    history.recallDetours(entry.account());
    returnFromDetours(entry.account().detours().keySet(), held.reader().hasGoneOn());
    SiblingGroup siblings = topic.shared.groupOf(topic);
    boolean goesOn = LedgerRules.goesOnFrom(entry, held, siblings.supplied());
    boolean leads = topic.ledger.usesWholeEntry();
    history.recall(
        held,
        entry,
        goesOn,
        number -> held.held().containsKey(number) || (leads && !siblings.held().contains(number)));
    if (!leads || entry.isAccountOnly()) {
      return;
    }
    if (forWriting) {
      progress.needsFetchSize(entry.recordSize());
    }
    if (forWriting && held.type().readsInBatches()) {
      progress.beginCatchUp(entry.catchingUp());
      held.in(Phase.READING).forEach(held::settle);
    }
    topic.share.recall(entry);
    topic.others.recall(entry);
    progress.recall(entry, siblings.supplied().keySet(), held.spec().isRecovered());
    topic.boundaries.recall(held, entry);
  }

  void closed() {
    topic.apply(topic.starts.closed(held, topic.ledgerStatus(), topic.samples));

    topic.applyCostOfShare();
    positions.leave(held, held.held().keySet(), true);
    topic.apply(history.closed(held));
    TopicInfo known = held.known();
    if (known != null) {
      topic.apply(TopicState.Step.HISTORY, history.decide(held, known));
      topic.apply(history.tellLosses(held).decision);
    }
    leaveToSiblings(held.held().keySet());
    topic.boundaries.closed(held);
    topic.releaseLedger();
  }

  /**
   * A start at a detour's offset counts as one at the live offset, and the reader is sent there.
   */
  private void returnFromDetours(Set<Integer> numbers, boolean isLate) {
    Set<Integer> own = new TreeSet<>(numbers);
    own.retainAll(held.held().keySet());
    topic
        .returns
        .compare(held, history, own, isLate)
        .forEach(
            (number, live) -> {
              HeldPartition partition = held.held(number);
              partition.choice = live;
              if (partition.isSettled()) {
                partition.startsAt(live, false);
              }
              topic.shared.changed();
            });
  }

  /**
   * A reader has moved on from its start by the time of a later answer, unless it waits for a move.
   */
  private void forgetCheckedStarts() {
    held.held()
        .forEach(
            (number, partition) ->
                partition.uncheckedStart =
                    topic.outOfRange.planned().contains(number) ? partition.uncheckedStart : null);
  }

  private void compareLogs(TopicInfo known, @Nullable TopicLayout before) {
    Map<Integer, Long> ends = topic.shortLogs.answered(known);
    if (before != null
        && (known.layout.replaces(before) || topic.shortLogs.showRecreation(ends, known.layout))) {
      recreated(before.id());
    } else {
      ends.forEach((number, end) -> history.cut(number, end, held.reader().now()));
    }
  }

  private void recreated(@Nullable String formerId) {
    progress.forgetOffsets();
    topic.boundaries.recreated();
    history.recreated(held, formerId);
    topic.outbox.doubt(StreamFindings.recreated(held.name()));
  }

  /** A reader whose partitions are not seen has all of them. */
  private void holdAll(TopicInfo known, boolean firstAnswer) {
    for (int number = 0; number < known.count(); number++) {
      if (!held.held().containsKey(number)) {
        HeldPartition partition = new HeldPartition(Phase.UNDECIDED, 0);
        // It may have skipped and committed since the last look.
        partition.commitIs(firstAnswer ? Commit.UNKNOWN : Commit.ABSENT, null);
        held.held().put(number, partition);
        topic.shared.changed();
      }
    }
  }

  /** A sibling goes on from here, should it get a partition, if nothing before here is unread. */
  private void leaveToSiblings(Set<Integer> numbers) {
    if (!held.reader().isReading() || held.type().subscribes()) {
      return;
    }
    Map<Integer, Long> readUpTo = new HashMap<>();
    for (int number : numbers) {
      HeldPartition partition = held.held().get(number);
      Bounds log = held.log(number);
      if (partition != null
          && partition.passed() > 0
          && log != null
          && history.covers(number, new OffsetRange(log.start(), partition.passed()))) {
        readUpTo.put(number, partition.passed());
      }
    }
    for (TopicState sibling : topic.shared.members()) {
      if (sibling.held.known() != null) {
        sibling.siblingsSettleAt = held.reader().now() + SETTLE_MILLIS;
        if (!readUpTo.isEmpty() && doesTheSameWork(sibling)) {
          readUpTo.forEach(sibling.missing::releasedAt);
        }
      }
    }
  }

  private boolean doesTheSameWork(TopicState sibling) {
    return sibling.equals(topic)
        || (held.spec().sharesGroupWith(sibling.held.spec())
            && !sibling.held.held().containsKey(held.held().firstKey()));
  }

  private long step() {
    return held.reader().step();
  }
}
