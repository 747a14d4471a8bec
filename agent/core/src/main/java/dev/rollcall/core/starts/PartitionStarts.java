package dev.rollcall.core.starts;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.history.ExpiryRules;
import dev.rollcall.core.partitions.LogSamples;
import dev.rollcall.core.partitions.OffsetsByTime;
import dev.rollcall.core.partitions.PartitionRules;
import dev.rollcall.core.partitions.TopicAssignment;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.PartitionView.Commit;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * Judges where a reader starts its own partitions, and finds new ones that it enters at the end.
 */
public final class PartitionStarts {
  private final GroupAssignments assignments = new GroupAssignments();
  private final FirstOffsets firstOffsets = new FirstOffsets();
  private final NewPartitions newer = new NewPartitions();
  private final OffsetsByTime foundByTime = new OffsetsByTime();
  private final UnrepairedStarts unrepaired = new UnrepairedStarts();
  private final StartDoubts doubts = new StartDoubts();
  private final BitSet everCommitted = new BitSet();

  /** A member may be reset and commit anew before the answer that follows its assignment. */
  private final Map<Integer, Long> expiredAtStart = new HashMap<>();

  /** Those that the reader entered and lost again before they were judged. */
  private final Map<Integer, PartitionView> abandoned = new TreeMap<>();

  private long abandonedStep;
  private boolean sawAnswer;

  /** The first answer and the first assignment each show the topic as the job found it. */
  public void sawCount(TopicView topic, int count) {
    if (!sawAnswer || !topic.reader().everAssigned()) {
      newer.found(count);
    }
  }

  /** Returns those of the gained partitions that no member of the group can have held earlier. */
  public Set<Integer> assigned(TopicView topic, Set<Integer> gained, int topicSize) {
    foundByTime.assigned(gained);
    return assignments.assigned(topic, gained, topicSize, NewPartitions.becameVisible(topic));
  }

  /** The job has chosen for these. Returns whether its store speaks for the whole group. */
  public boolean opened(TopicView topic, Set<Integer> opening, Map<Integer, Long> choices) {
    Set<Integer> withOffset = new HashSet<>(opening);
    withOffset.removeIf(
        number ->
            topic.held(number).choice() == null
                || Objects.equals(topic.held(number).choice(), SeekTarget.LOG_END));
    if (topic.type().subscribes()) {
      Map<Integer, Long> made = new TreeMap<>(choices);
      made.keySet().retainAll(opening);
      firstOffsets.chose(made);
      return !withOffset.isEmpty();
    }
    boolean listsMore = PartitionRules.hasOffsetsForPrefix(topic.held().keySet(), withOffset);
    opening.stream()
        .filter(number -> listsMore && number >= withOffset.size())
        .forEach(newer::assignedBeyondOffsets);
    return listsMore;
  }

  /** The reader is about to lose these. */
  public StartsResult revoked(TopicView topic, Set<Integer> numbers, LogSamples samples) {
    StartsResult result = new StartsResult();
    if (unrepaired.wasAnyEnteredLate(topic)) {
      unrepaired.tell(topic, samples, result);
    }
    for (int number : numbers) {
      PartitionView partition = topic.held().get(number);
      if (partition == null) {
        continue;
      }
      assignments.revoked(number, partition);
      if (partition.wasEntered() && partition.phase().isUndecided() && partition.choice() == null) {
        abandoned.merge(number, partition, (old, now) -> old.firstRecord() == null ? now : old);
        abandonedStep = topic.reader().step();
      } else if (partition.mayHaveStoredItsEnd() && partition.phase() == Phase.CATCHING_UP) {
        // It was sent back, but what the job stored before that may still stand.
        result.decision.doubts.add(doubts.mayHaveSkipped(topic, number, partition.entry()));
      }
    }
    return result;
  }

  public StartsResult closed(TopicView topic, LedgerStatus ledger, LogSamples samples) {
    StartsResult result = revoked(topic, topic.held().keySet(), samples);
    tellOfAbandoned(topic, ledger, result.decision);
    return result;
  }

  /** What the first answer that has the group's commits means for a partition. */
  public Commit commitOf(TopicView topic, int number) {
    if (!topic.commits().containsKey(number)) {
      return Commit.ABSENT;
    }
    PartitionView partition = topic.held(number);
    boolean mayBeOwn =
        partition.wasEntered() || (!partition.isSettled() && partition.pendingStart().unwatched());
    return mayBeOwn && !everCommitted.get(number) ? Commit.UNCLEAR : Commit.PRESENT;
  }

  /** What the reader may have skipped at its starts, since the last call. */
  public TopicRanges takeDoubted() {
    return doubts.take();
  }

  public boolean wantsFirstCommits(TopicView topic) {
    return !sawAnswer && topic.type().subscribes();
  }

  public void answered(TopicView topic, TopicInfo known) {
    sawCount(topic, known.count());
    if (wantsFirstCommits(topic)) {
      ExpiryRules.below(known.states(topic.commits()))
          .forEach(
              state -> expiredAtStart.put(state.partition().number(), state.expiredRange().from()));
    }
    sawAnswer = true;
    firstOffsets.answered(topic);
    assignments.answered(topic, known);
    for (int number : topic.commits().keySet()) {
      if (!topic.held().containsKey(number) || topic.held(number).isSettled()) {
        everCommitted.set(number);
      }
    }
  }

  public void forgetRequests() {
    foundByTime.forgetRequests();
  }

  public void foundByTime(Request.FindByTime search, Map<Partition, Long> offsets) {
    foundByTime.answered(search, offsets);
  }

  /** Whether it has no offset, and may turn out to be new. Its start must not be settled. */
  public boolean mayBeLate(
      TopicView topic, LedgerStatus ledger, int number, PartitionView partition) {
    return topic.spec().resetSkips
        && partition.hasNoOffset()
        && (partition.pendingStart().searched() || newer.mayContain(topic, ledger, number));
  }

  /**
   * The count for the ledger, if it must stay behind the topic's. It does while a new partition has
   * no commit or offset, or a restart would take that partition for an old idle one.
   */
  public OptionalInt countForLedger(TopicView topic, TopicInfo known, LedgerStatus ledger) {
    OptionalInt first = newer.firstToRemember(topic, known, ledger.earlierCount());
    if (!first.isPresent()) {
      return first;
    }
    int count = first.getAsInt();
    while (everCommitted.get(count) || firstOffsets.has(count)) {
      count++;
    }
    return OptionalInt.of(count);
  }

  /** The last argument has the partitions that are being handed over, which it leaves alone. */
  public StartsResult decide(
      TopicView topic, LedgerStatus ledger, LogSamples samples, Set<Integer> handedOver) {
    StartsResult result = new StartsResult();
    newer.judgeLedgerCount(topic, ledger.earlierCount(), firstOffsets);
    if (topic.type().showsStarts()
        && !topic.held().values().stream().allMatch(PartitionView::isSettled)) {
      new Judge(topic, ledger, samples, result).judgeAllBut(handedOver);
    }
    if (unrepaired.wasAnyEnteredLate(topic)) {
      unrepaired.tell(topic, samples, result);
    }
    judgeAbandoned(topic, ledger, result.decision);
    TopicInfo known = topic.known();
    if (topic.type().subscribes() && known != null && known.step < assignments.assignedStep()) {
      // It shows what the group has shared out.
      result.decision.needAnswer(topic.reader(), assignments.assignedStep(), false);
    }
    return result;
  }

  private void judgeAbandoned(TopicView topic, LedgerStatus ledger, Decision decision) {
    abandoned
        .entrySet()
        .removeIf(each -> !mayBeLate(topic, ledger, each.getKey(), each.getValue()));
    if (abandoned.isEmpty()
        || !decision.needCommits(topic, abandonedStep, false)
        || ledger.isPending()) {
      return;
    }
    if (Collections.max(abandoned.keySet()) >= Objects.requireNonNull(topic.known()).count()) {
      // A stale answer lacks the partition, and so its commit too.
      decision.retry();
    } else {
      // Where the job has left no trace, whoever holds them now judges them anew.
      abandoned
          .entrySet()
          .removeIf(
              each ->
                  each.getValue().firstRecord() == null
                      && !topic.commits().containsKey(each.getKey()));
      tellOfAbandoned(topic, ledger, decision);
    }
  }

  private void tellOfAbandoned(TopicView topic, LedgerStatus ledger, Decision decision) {
    abandoned.forEach(
        (number, partition) -> {
          if (mayBeLate(topic, ledger, number, partition) && partition.entry() > 0) {
            decision.doubts.add(doubts.mayHaveSkipped(topic, number, partition.entry()));
          }
        });
    abandoned.clear();
  }

  /** One pass over the partitions whose start is not settled. */
  private final class Judge {
    private final TopicView topic;
    private final LedgerStatus ledger;
    private final LogSamples samples;
    private final StartsResult result;
    private final Decision decision;
    private final StartsByTime byTime;
    private final boolean usesLedger;

    /** Where those should start that the job would enter too late. */
    private final Map<Integer, StartOffset> late = new TreeMap<>();

    Judge(TopicView topic, LedgerStatus ledger, LogSamples samples, StartsResult result) {
      this.topic = topic;
      this.ledger = ledger;
      this.samples = samples;
      this.result = result;
      this.decision = result.decision;
      this.byTime = new StartsByTime(topic, foundByTime, firstOffsets.all(topic));
      this.usesLedger = topic.type().subscribes() || topic.reliesOnCommits();
    }

    void judgeAllBut(Set<Integer> handedOver) {
      topic
          .held()
          .forEach(
              (number, partition) -> {
                if (!partition.isSettled() && !handedOver.contains(number)) {
                  decision.unfinished = true;
                  judge(number, partition);
                }
              });
      byTime.search().ifPresent(decision.requests::add);
      if (!late.isEmpty()) {
        rewindOrReport(Objects.requireNonNull(topic.known()));
      }
    }

    private void judge(int number, PartitionView partition) {
      // A job that has had an offset for it, and does not seek this time, has read there.
      boolean sought = firstOffsets.has(number);
      boolean mayBeLate = !sought && mayBeLate(topic, ledger, number, partition);
      boolean decisive =
          !partition.wasEntered()
              && (mayBeLate
                  || mayBeIdle(number, partition)
                  || topic.settings().skipsExpired()
                  || topic.settings().mode() == Mode.STRICT);
      if ((partition.choice() == null
              && !decision.needCommits(topic, partition.assignedStep(), decisive))
          || partition.phase() == Phase.OPENING) {
        return;
      }
      TopicInfo known = topic.known();
      Bounds log = topic.log(number);
      long openedStep = partition.pendingStart().openedStep();
      if (known == null || log == null || known.step < openedStep) {
        decision.needAnswer(topic.reader(), openedStep, decisive);
      } else if (mayBeLate && newer.contains(number)) {
        judgeNew(number, StartOffset.choose(log, null, null, startsAtLatest()));
      } else if (mayBeLate && usesLedger && ledger.isPending()) {
        // Only the ledger's count can tell whether it is new, or old and idle.
        decision.waiting |= decisive && ledger.isLoading();
      } else if (sought || !byTime.concerns(partition)) {
        leave(number, log);
      } else if (!byTime.knows(number, log)) {
        result.searching.add(number);
        decision.waiting |= !partition.wasEntered();
      } else {
        judgeByTime(number, log);
      }
    }

    private boolean mayBeIdle(int number, PartitionView partition) {
      return topic.spec().resetSkips
          && partition.hasNoOffset()
          && (topic.type().subscribes() || partition.phase() != Phase.OPENING)
          && !everCommitted.get(number)
          && (firstOffsets.groupMayCommit() || byTime.hasOffsets());
    }

    private void judgeByTime(int number, Bounds log) {
      Long first = byTime.firstWanted(number, log);
      if (first == null) {
        doubts.noTimestamps(topic, number, log).ifPresent(decision.doubts::add);
      }
      if (first == null || first == Long.MAX_VALUE || topic.held(number).standsAtOrBefore(first)) {
        leave(number, log);
      } else {
        judgeNew(number, StartOffset.byTime(log, first, startsAtLatest()));
      }
    }

    /** The job starts the partition where it would without the agent. */
    private void leave(int number, Bounds log) {
      PartitionView partition = topic.held(number);
      Long given = partition.ownStart();
      boolean atLogStart = given == null ? !topic.spec().resetSkips : given == SeekTarget.LOG_START;
      if (newer.contains(number) && atLogStart && partition.isFirstOfGroup()) {
        result.expectedAtZero.add(number);
      }
      Long expired = expiredAtStart.remove(number);
      Long start =
          expired != null && partition.choice() == null && partition.wasEntered() ? expired : given;
      if (start != null && start >= 0) {
        result.ownStarts.put(number, start);
      }
      doubts.ownCommit(topic, number, log).ifPresent(decision.notices::add);
      decision.settled.add(number);
    }

    /** The job has no offset for a new partition, and should read it from this start. */
    private void judgeNew(int number, StartOffset start) {
      PartitionView partition = topic.held(number);
      Bounds log = start.bounds();
      boolean unclear = partition.commit() == Commit.UNCLEAR;
      long entry =
          Math.min(
              partition.entry(),
              unclear ? topic.commits().getOrDefault(number, log.end()) : Long.MAX_VALUE);
      if (entry <= Math.max(log.start(), start.wanted())) {
        Bounds whenEntered = new Bounds(Math.min(entry, log.start()), log.end());
        decision.expired.add(
            new PartitionState(
                topic.partition(number),
                start.wanted() > 0 ? Long.valueOf(start.wanted()) : null,
                whenEntered));
      } else if (unclear) {
        decision.doubts.add(doubts.mayHaveSkipped(topic, number, entry));
      } else if (!topic.commits().isEmpty() || partition.isFirstOfGroup()) {
        late.put(number, start);
        return;
      } else if (!topic.spec().resetFails) {
        decision.notices.add(doubts.leftToTheGroup(topic, number));
      }
      decision.settled.add(number);
    }

    private void rewindOrReport(TopicInfo known) {
      Boolean gapsWouldFail = samples.gapsWouldFail(topic, late.keySet(), decision);
      if (gapsWouldFail == null) {
        return;
      }
      Reason why =
          PartitionRules.judgeLate(
              TopicAssignment.of(topic, known.count(), topic.held().keySet())
                  .gapsWouldFail(gapsWouldFail),
              topic.settings());
      if (why.adds() && topic.settings().repairs()) {
        decision.planned.addAll(late.keySet());
        late.forEach(
            (number, start) ->
                decision.moves.put(
                    topic.partition(number),
                    new AssignmentChange(AssignmentChange.Kind.REWIND, start, why)));
        return;
      }
      decision.settled.addAll(late.keySet());
      if (unrepaired.add(late, why.adds() ? Reason.forReporting(topic.settings()) : why)) {
        unrepaired.tell(topic, samples, result);
      }
    }

    /** Under {@code by_duration} the end would lie beyond the job's own start. */
    private boolean startsAtLatest() {
      return topic.settings().startsAtLatest() && topic.spec().resetMillis == 0;
    }
  }
}
