package dev.rollcall.core;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.HeldPartition.Commit;
import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.PartitionRules;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.core.rules.TopicAssignment;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Judges where a reader starts its own partitions, and finds new ones that it enters at the end.
 */
final class PartitionStarts {

  private final TopicState topic;
  private final GroupAssignments shares;
  private final UnrepairedStarts unmended;
  private final Set<Integer> everCommitted = new HashSet<>();
  private final FirstOffsets firstOffsets;
  private final NewPartitions newer;

  /** Those that the reader entered and lost again before they were judged. */
  private final Map<Integer, HeldPartition> abandoned = new TreeMap<>();

  private final StartDoubts doubts;

  private boolean sawAnswer;

  private long abandonedStep;

  PartitionStarts(TopicState topic) {
    this.topic = topic;
    this.shares = new GroupAssignments(topic);
    this.unmended = new UnrepairedStarts(topic);
    this.firstOffsets = new FirstOffsets(topic);
    this.newer = new NewPartitions(topic, firstOffsets);
    this.doubts = new StartDoubts(topic);
  }

  /** The first answer and the first assignment each show the topic as the job found it. */
  void sawCount(int count) {
    if (!sawAnswer || !topic.reader.everAssigned) {
      newer.found(count);
    }
  }

  void assigned(Set<Integer> gained, int topicSize) {
    shares.assigned(
        gained.stream().collect(Collectors.toMap(number -> number, this::held)),
        topicSize,
        newer.becameVisible());
  }

  long assignedStep() {
    return shares.assignedStep();
  }

  void revoked(Set<Integer> numbers) {
    unmended.tellIfEnteredLate();
    for (int number : numbers) {
      HeldPartition partition = topic.held.get(number);
      if (partition == null) {
        continue;
      }
      shares.revoked(number, partition);
      if (partition.entered && partition.isUndecided() && partition.choice == null) {
        abandoned.merge(number, partition, (old, now) -> old.firstRecord == null ? now : old);
        abandonedStep = topic.reader.core.step;
      } else if (partition.mayHaveStoredItsEnd() && partition.phase == Phase.CATCHING_UP) {
        // It was sent back, but what the job stored before that may still stand.
        topic.changes.mayHaveSkipped(number, partition.entry());
      }
    }
  }

  void opened(Map<Integer, Long> choices) {
    Set<Integer> withOffset = new HashSet<>();
    Map<Integer, HeldPartition> opening = new TreeMap<>(topic.held);
    opening.values().removeIf(partition -> partition.phase != Phase.OPENING);
    opening.forEach(
        (number, partition) -> {
          partition.choice = choices.getOrDefault(number, partition.choice);
          if (partition.choice != null && partition.choice != SeekTarget.LOG_END) {
            withOffset.add(number);
          }
        });
    boolean subscribes = topic.readerType().subscribes();
    if (subscribes) {
      Map<Integer, Long> made = new TreeMap<>(choices);
      made.keySet().retainAll(opening.keySet());
      firstOffsets.chose(made);
    }
    boolean listsMore =
        !subscribes && PartitionRules.hasOffsetsForPrefix(topic.held.keySet(), withOffset);
    opening.forEach(
        (number, partition) -> {
          partition.phase = Phase.UNDECIDED;
          if (listsMore && number >= withOffset.size()) {
            newer.assignedBeyondOffsets(number);
          }
          // The job's store speaks for the whole group.
          partition.firstOfGroup |= listsMore || (subscribes && !withOffset.isEmpty());
          partition.openedStep =
              partition.choice == null ? partition.openedStep : topic.reader.core.step;
        });
  }

  void reopened(Set<Integer> numbers) {
    for (int number : numbers) {
      held(number).phase = Phase.OPENING;
      held(number).firstRecord = null;
      held(number).enteredAt = null;
      held(number).expectedStart = null;
    }
  }

  void sought(int number) {
    HeldPartition partition = topic.held.get(number);
    topic.outOfRange.starts.remove(number);
    if (partition != null && partition.isUndecided()) {
      topic.settle(number, partition);
    }
  }

  /** The job's own listener may commit, so going on to it counts where an answer was awaited. */
  void wentOn() {
    boolean checkFailed = topic.reader.findings.holds(Code.CHECK_FAILED);
    topic.held.forEach(
        (number, partition) -> {
          partition.unwatched |= partition.phase == Phase.OPENING && mayBeLate(number, partition);
          partition.wentOn(checkFailed, topic.readerType().readsInBatches());
        });
  }

  void answered(TopicInfo answer) {
    sawCount(answer.count());
    for (int number = 0;
        topic.readerType().hidesAssignment() && number < answer.count();
        number++) {
      if (!topic.held.containsKey(number)) {
        HeldPartition partition = new HeldPartition(Phase.UNDECIDED, 0);
        // Such a reader may have skipped and committed since the last look.
        partition.commit = sawAnswer ? Commit.ABSENT : Commit.UNKNOWN;
        topic.held.put(number, partition);
      }
    }
    sawAnswer = true;
    firstOffsets.answered(answer);
    shares.answered(answer);
    topic.held.forEach(
        (number, partition) -> {
          if (partition.commit == Commit.UNKNOWN
              && answer.hasCommits
              && answer.step >= partition.assignedStep) {
            partition.commit = commitOf(number, partition, answer);
            partition.firstCommit = answer.commits.get(number);
          }
        });
    answer.commits.keySet().stream()
        .filter(number -> !topic.held.containsKey(number) || held(number).isSettled())
        .forEach(everCommitted::add);
  }

  void decide(Decision decision) {
    newer.judgeLedgerCount();

    if (topic.held.values().stream().anyMatch(partition -> !partition.isSettled())) {
      judgeStarts(decision);
    }
    unmended.tellIfEnteredLate();
    abandoned.entrySet().removeIf(each -> !mayBeLate(each.getKey(), each.getValue()));
    if (!abandoned.isEmpty()
        && topic.hasCommits(decision, abandonedStep, false)
        && !topic.ledger.isOpenQuestion()) {
      // Where the job has left no trace, whoever holds them now judges them anew.
      Map<Integer, Long> commits = Objects.requireNonNull(topic.snapshot).commits;
      abandoned
          .entrySet()
          .removeIf(
              each -> each.getValue().firstRecord == null && !commits.containsKey(each.getKey()));
      tellOfAbandoned();
    }
  }

  void closed() {
    revoked(topic.held.keySet());
    tellOfAbandoned();
  }

  int countForLedger(TopicInfo known) {
    return newer.countForLedger(known, everCommitted);
  }

  private void judgeStarts(Decision decision) {
    Map<Integer, StartOffset> late = new TreeMap<>();
    boolean usesLedger = topic.readerType().subscribes() || topic.reliesOnCommits();
    StartsByTime byTime = new StartsByTime(topic, newer.becameVisible(), firstOffsets.all());
    topic.held.forEach(
        (number, partition) -> {
          boolean handingOver =
              partition.handOverAt != null
                  || decision.awaitedFromSibling.contains(new Partition(topic.name, number));
          decision.unfinished |= handingOver;
          if (!partition.isSettled() && topic.readerType().showsStarts() && !handingOver) {
            decision.unfinished = true;
            decide(decision, number, partition, usesLedger, byTime, late);
          }
        });
    TopicInfo known = topic.snapshot;
    if (known != null) {
      byTime.search(known);
    }
    if (!late.isEmpty() && known != null) {
      act(decision, known, late);
    }
  }

  private void decide(
      Decision decision,
      int number,
      HeldPartition partition,
      boolean usesLedger,
      StartsByTime byTime,
      Map<Integer, StartOffset> late) {
    // A job that has had an offset for it, and does not seek this time, has read there.
    boolean sought = firstOffsets.has(number);
    boolean mayBeLate = !sought && mayBeLate(number, partition);
    boolean mayBeIdle =
        topic.reader.spec.resetSkips
            && partition.hasNoOffset()
            && (topic.readerType().subscribes() || partition.phase != Phase.OPENING)
            && !everCommitted.contains(number)
            && (firstOffsets.groupMayCommit() || byTime.hasOffsets());
    boolean decisive =
        !partition.entered
            && (mayBeLate
                || mayBeIdle
                || decision.settings.skipsExpired()
                || decision.settings.mode() == Mode.STRICT);
    if (partition.phase == Phase.PLANNED) {
      partition.phase = Phase.UNDECIDED;
    }
    if ((partition.choice == null && !topic.hasCommits(decision, partition.assignedStep, decisive))
        || partition.phase == Phase.OPENING) {
      return;
    }
    TopicInfo known = topic.snapshot;
    Bounds log = known == null ? null : known.bounds.get(number);
    if (known == null || log == null || known.step < partition.openedStep) {
      decision.needAnswer(partition.openedStep, decisive);
    } else if (mayBeLate && newer.contains(number)) {
      judgeLate(known, number, StartOffset.choose(log, null, null, startsAtLatest()), late);
    } else if (mayBeLate && usesLedger && topic.ledger.isOpenQuestion()) {
      // Only the ledger's count can tell whether it is new, or old and idle.
      decision.status.waiting |= decisive && topic.ledger.isLoading();
    } else if (sought || !byTime.concerns(partition)) {
      leave(number, partition, log);
    } else if (!byTime.knows(number, log, known)) {
      partition.searched = true;
      decision.status.waiting |= !partition.entered;
    } else {
      Long first = byTime.firstWanted(number, log);
      if (first == null) {
        doubts.noTimestamps(number, partition, log);
      }
      if (first == null || first == Long.MAX_VALUE || partition.standsAtOrBefore(first)) {
        leave(number, partition, log);
      } else {
        judgeLate(known, number, StartOffset.byTime(log, first, startsAtLatest()), late);
      }
    }
  }

  /** The job starts the partition where it would without the agent. */
  private void leave(int number, HeldPartition partition, Bounds log) {
    Long start = partition.choice != null ? partition.choice : partition.firstCommit;
    topic.outOfRange.startsAt(number, partition, start, newer.contains(number));
    doubts.ownCommit(number, partition, log);
    topic.settle(number, partition);
  }

  private void judgeLate(
      TopicInfo known, int number, StartOffset start, Map<Integer, StartOffset> late) {
    HeldPartition partition = held(number);
    Bounds log = start.bounds();
    long entry =
        Math.min(
            partition.entry(),
            partition.commit == Commit.UNCLEAR
                ? known.commits.getOrDefault(number, log.end())
                : Long.MAX_VALUE);
    if (entry <= Math.max(log.start(), start.wanted())) {
      Bounds whenEntered = new Bounds(Math.min(entry, log.start()), log.end());
      topic.changes.expired(
          Collections.singletonList(
              new PartitionState(
                  new Partition(topic.name, number),
                  start.wanted() > 0 ? Long.valueOf(start.wanted()) : null,
                  whenEntered)),
          false);
    } else if (partition.commit == Commit.UNCLEAR) {
      topic.changes.mayHaveSkipped(number, entry);
    } else if (known.commits.isEmpty() && !partition.firstOfGroup) {
      if (!topic.reader.spec.resetFails) {
        topic.changes.leftToTheGroup(number, partition.entry());
      }
    } else {
      late.put(number, start);
      return;
    }
    topic.settle(number, partition);
  }

  private void act(Decision decision, TopicInfo known, Map<Integer, StartOffset> late) {
    Boolean gapsWouldFail = topic.samples.gapsWouldFail(known, late.keySet());
    if (gapsWouldFail == null) {
      decision.status.waiting = true;
      return;
    }
    TopicAssignment assignment =
        new TopicAssignment(topic.name, topic.readerType(), known.count(), topic.held.keySet())
            .gapsWouldFail(gapsWouldFail);
    Reason why = PartitionRules.judgeLate(assignment, decision.settings);
    if (why.adds() && decision.settings.repairs()) {
      late.forEach(
          (number, start) -> {
            held(number).phase = Phase.PLANNED;
            decision.status.moves.put(
                new Partition(topic.name, number),
                new AssignmentChange(AssignmentChange.Kind.REWIND, start, why));
          });
      return;
    }
    late.keySet().forEach(number -> topic.settle(number, held(number)));
    unmended.add(late, why.adds() ? Reason.forReporting(decision.settings) : why, known);
  }

  private Commit commitOf(int number, HeldPartition partition, TopicInfo answer) {
    if (!answer.commits.containsKey(number)) {
      return Commit.ABSENT;
    }
    boolean mayBeOwn = partition.entered || partition.unwatched;
    return mayBeOwn && !everCommitted.contains(number) ? Commit.UNCLEAR : Commit.PRESENT;
  }

  private void tellOfAbandoned() {
    abandoned.forEach(
        (number, partition) -> {
          if (mayBeLate(number, partition) && partition.entry() > 0) {
            topic.changes.mayHaveSkipped(number, partition.entry());
          }
        });
    abandoned.clear();
  }

  /** Whether it has no offset, and may turn out to be new. */
  private boolean mayBeLate(int number, HeldPartition partition) {
    return topic.reader.spec.resetSkips
        && partition.hasNoOffset()
        && (partition.searched || newer.mayContain(number));
  }

  /** Under {@code by_duration} the end would lie beyond the job's own start. */
  private boolean startsAtLatest() {
    return topic.reader.core.settings.startsAtLatest() && topic.reader.spec.resetMillis == 0;
  }

  private HeldPartition held(int number) {
    return Objects.requireNonNull(topic.held.get(number));
  }
}
