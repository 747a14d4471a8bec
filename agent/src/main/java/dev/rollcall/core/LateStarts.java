package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Commit;
import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.findings.Code;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.DoubtFindings;
import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Supply;
import dev.rollcall.settings.Mode;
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
final class LateStarts {
  private static final int UNKNOWN = Integer.MAX_VALUE;

  private final TopicState topic;
  private final GroupShares shares;
  private final UnmendedStarts unmended;
  private final Set<Integer> everCommitted = new HashSet<>();

  /** Those that came after a run of partitions from 0 for which the job had offsets. */
  private final Set<Integer> beyondOffsets = new HashSet<>();

  /** Those that the reader entered and lost again before they were judged. */
  private final Map<Integer, HeldPartition> abandoned = new TreeMap<>();

  private final Map<Integer, OffsetRange> maybeReset = new TreeMap<>();

  /** Partitions from this one up are newer than the job's knowledge of the topic. */
  private int seenCount = UNKNOWN;

  private boolean sawAnswer;
  private boolean ledgerCountJudged;

  private long abandonedStep;

  LateStarts(TopicState topic) {
    this.topic = topic;
    this.shares = new GroupShares(topic);
    this.unmended = new UnmendedStarts(topic);
  }

  /** The first answer and the first assignment each show the topic as the job found it. */
  void sawCount(int count) {
    if (!sawAnswer || !topic.reader.everAssigned) {
      seenCount = Math.min(seenCount, count);
    }
  }

  void assigned(Set<Integer> gained, int topicSize) {
    shares.assigned(
        gained.stream().collect(Collectors.toMap(number -> number, this::held)),
        topicSize,
        firstNew() == 0);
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
          if (partition.choice != null && partition.choice != Choice.LOG_END) {
            withOffset.add(number);
          }
        });
    int firstNew = PartitionRules.firstNew(topic.style(), topic.held.keySet(), withOffset, UNKNOWN);
    opening.forEach(
        (number, partition) -> {
          partition.phase = Phase.UNDECIDED;
          if (number >= firstNew) {
            beyondOffsets.add(number);
            // The job's store speaks for the whole group.
            partition.firstOfGroup = true;
          }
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
          partition.wentOn(checkFailed, topic.style().readsInBatches());
        });
  }

  void answered(TopicSnapshot answer) {
    sawCount(answer.count());
    for (int number = 0; topic.style().hidesAssignment() && number < answer.count(); number++) {
      if (!topic.held.containsKey(number)) {
        HeldPartition partition = new HeldPartition(Phase.UNDECIDED, 0);
        // Such a reader may have skipped and committed since the last look.
        partition.commit = sawAnswer ? Commit.ABSENT : Commit.UNKNOWN;
        topic.held.put(number, partition);
      }
    }
    sawAnswer = true;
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
    judgeLedgerCount();
    Map<Integer, Start> late = new TreeMap<>();
    boolean reliesOnCommits = topic.reliesOnCommits();
    topic.held.forEach(
        (number, partition) -> {
          boolean handingOver =
              partition.handOverAt != null
                  || decision.awaitedFromSibling.contains(new Partition(topic.name, number));
          decision.unfinished |= handingOver;
          if (!partition.isSettled() && topic.style().showsStarts() && !handingOver) {
            decision.unfinished = true;
            decide(decision, number, partition, reliesOnCommits, late);
          }
        });
    TopicSnapshot known = topic.snapshot;
    if (!late.isEmpty() && known != null) {
      act(decision, known, late);
    }
    unmended.tellIfEnteredLate();
    abandoned.entrySet().removeIf(each -> !mayBeLate(each.getKey(), each.getValue()));
    if (!abandoned.isEmpty()
        && topic.hasCommits(decision, abandonedStep, false)
        && !topic.ledger.isOpenQuestion()) {
      // Where the job has left no trace, whoever holds them now judges them anew.
      Map<Integer, Long> commits = Objects.requireNonNull(known).commits;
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

  /**
   * The count for the ledger. It stays behind while a new partition has no commit, or a restart
   * would take that partition for an old idle one.
   */
  int countForLedger(TopicSnapshot known) {
    int earlier = topic.ledger.earlierCount;
    int count = earlier > 0 && !ledgerCountJudged ? Math.min(earlier, firstNew()) : firstNew();
    if (count >= known.count() || !topic.reader.spec.resetSkips || !topic.reliesOnCommits()) {
      return known.count();
    }
    topic.watchCommits();
    while (everCommitted.contains(count)) {
      count++;
    }
    return count;
  }

  private void decide(
      Decision decision,
      int number,
      HeldPartition partition,
      boolean reliesOnCommits,
      Map<Integer, Start> late) {
    boolean mayBeLate = mayBeLate(number, partition);
    boolean decisive =
        !partition.entered
            && (mayBeLate
                || decision.settings.skipsExpired()
                || decision.settings.mode() == Mode.STRICT);
    if (partition.phase == Phase.PLANNED) {
      partition.phase = Phase.UNDECIDED;
    }
    if ((partition.choice == null && !topic.hasCommits(decision, partition.assignedStep, decisive))
        || partition.phase == Phase.OPENING) {
      return;
    }
    TopicSnapshot known = topic.snapshot;
    Bounds log = known == null ? null : known.bounds.get(number);
    if (known == null || log == null || known.step < partition.openedStep) {
      decision.needAnswer(partition.openedStep, decisive);
    } else if (mayBeLate && isNew(number)) {
      judgeNew(decision, known, number, partition, log, late);
    } else if (mayBeLate && reliesOnCommits) {
      // Only the ledger's count can tell whether it is new, or old and idle.
      decision.status.waiting |= decisive && topic.ledger.isLoading();
    } else {
      Long start = partition.choice != null ? partition.choice : partition.firstCommit;
      topic.outOfRange.startsAt(number, partition, start, isNew(number));
      doubtOwnCommit(number, partition, log);
      topic.settle(number, partition);
    }
  }

  /** A commit that was read this late may be the job's own, made after a reset. */
  private void doubtOwnCommit(int number, HeldPartition partition, Bounds log) {
    long entry = partition.enteredAt == null ? partition.entry() : partition.enteredAt;
    if (partition.enteredUnchecked
        && partition.choice == null
        && topic.reader.spec.resetSkips
        && !topic.reader.spec.resetFails
        && partition.firstCommit != null
        && partition.firstCommit >= entry
        && log.start() > 0
        && log.start() < entry) {
      maybeReset.put(number, new OffsetRange(log.start(), entry));
      topic.reader.findings.announce(DoubtFindings.startedUnchecked(topic.name, maybeReset));
    }
  }

  private void judgeNew(
      Decision decision,
      TopicSnapshot known,
      int number,
      HeldPartition partition,
      Bounds log,
      Map<Integer, Start> late) {
    long entry =
        Math.min(
            partition.entry(),
            partition.commit == Commit.UNCLEAR
                ? known.commits.getOrDefault(number, log.end())
                : Long.MAX_VALUE);
    if (entry <= log.start()) {
      Bounds whenEntered = new Bounds(entry, log.end());
      topic.changes.expired(
          Collections.singletonList(
              new PartitionState(new Partition(topic.name, number), null, whenEntered)),
          false);
    } else if (partition.commit == Commit.UNCLEAR) {
      topic.changes.mayHaveSkipped(number, entry);
    } else if (known.commits.isEmpty() && !partition.firstOfGroup) {
      if (!topic.reader.spec.resetFails) {
        topic.changes.leftToTheGroup(number, partition.entry());
      }
    } else {
      late.put(number, Start.choose(log, null, null, decision.settings.startsAtLatest()));
      return;
    }
    topic.settle(number, partition);
  }

  private void act(Decision decision, TopicSnapshot known, Map<Integer, Start> late) {
    Boolean gapsWouldFail = topic.samples.gapsWouldFail(known, late.keySet());
    if (gapsWouldFail == null) {
      decision.status.waiting = true;
      return;
    }
    Supply supply =
        new Supply(topic.name, topic.style(), known.count(), topic.held.keySet())
            .gapsWouldFail(gapsWouldFail);
    Reason why = PartitionRules.judgeLate(supply, decision.settings);
    if (why.adds() && decision.settings.repairs()) {
      late.forEach(
          (number, start) -> {
            held(number).phase = Phase.PLANNED;
            decision.status.moves.put(
                new Partition(topic.name, number), new Move(Move.Kind.REWIND, start, why));
          });
      return;
    }
    late.keySet().forEach(number -> topic.settle(number, held(number)));
    unmended.add(late.keySet(), why.adds() ? Reason.ONLY_REPORTING : why, known);
  }

  private Commit commitOf(int number, HeldPartition partition, TopicSnapshot answer) {
    if (!answer.commits.containsKey(number)) {
      return Commit.ABSENT;
    }
    boolean mayBeOwn = partition.entered || partition.unwatched;
    return mayBeOwn && !everCommitted.contains(number) ? Commit.UNCLEAR : Commit.PRESENT;
  }

  /** A job that commits nothing starts every partition at the end, and means to. */
  private void judgeLedgerCount() {
    TopicSnapshot known = topic.snapshot;
    int earlier = topic.ledger.earlierCount;
    if (!ledgerCountJudged && earlier > 0 && known != null && known.hasCommits) {
      ledgerCountJudged = true;
      if (known.commits.keySet().stream().anyMatch(number -> number < earlier)) {
        seenCount = Math.min(seenCount, earlier);
      }
    }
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
        && partition.choice == null
        && partition.commit != Commit.PRESENT
        && (isNew(number)
            || topic.snapshot == null
            || topic.ledger.isOpenQuestion()
            || (!ledgerCountJudged
                && topic.ledger.earlierCount > 0
                && number >= topic.ledger.earlierCount));
  }

  /** A missing commit alone proves nothing, since an old idle partition has none either. */
  private boolean isNew(int number) {
    return beyondOffsets.contains(number) || number >= firstNew();
  }

  private int firstNew() {
    Set<String> atStart = topic.reader.topicsAtStart;
    // For a topic that the job named, it takes two answers: a list of others, and its own absence.
    boolean confirmed = topic.reader.spec.pattern != null || topic.wasAbsent;
    return atStart == null || atStart.contains(topic.name) || !confirmed ? seenCount : 0;
  }

  private HeldPartition held(int number) {
    return Objects.requireNonNull(topic.held.get(number));
  }
}
