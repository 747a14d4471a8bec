package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.AccountFindings;
import dev.rollcall.core.rules.ExpiryRules;
import dev.rollcall.core.rules.PartitionFindings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.core.rules.TopicAssignment;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.findings.Gauges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tells what the agent has changed in one topic, and what was lost or repeated all the same. */
final class AppliedMoves {
  /** Where this reader or a sibling let go of partitions, should they be added later. */
  final Map<Integer, Long> releasedAt = new HashMap<>();

  private final TopicState topic;
  private boolean backlogUnread;
  private final Set<Integer> caughtUp = new TreeSet<>();
  private final Set<Integer> rewound = new HashSet<>();
  private final Map<Integer, OffsetRange> maybeSkipped = new TreeMap<>();
  private final Map<Integer, OffsetRange> maybeRead = new TreeMap<>();

  /** One step's losses go into one finding, since a second would replace the first. */
  private final List<PartitionState> untold = new ArrayList<>();

  private boolean untoldMovedUp;

  AppliedMoves(TopicState topic) {
    this.topic = topic;
  }

  void applied(Map<Integer, AssignmentChange> moves, Map<Integer, Long> left) {
    List<PartitionState> lost = new ArrayList<>();
    List<PartitionState> movedUp = new ArrayList<>();
    Map<Integer, OffsetRange> repeated = new TreeMap<>();
    Map<Reason, Map<Integer, StartOffset>> started = new EnumMap<>(Reason.class);
    moves.forEach(
        (number, move) -> {
          StartOffset start = move.start;
          HeldPartition partition =
              move.kind == AssignmentChange.Kind.ADD
                  ? topic.hold(number)
                  : Objects.requireNonNull(topic.held.get(number));
          if (move.kind == AssignmentChange.Kind.WITHHOLD) {
            topic.narrowing.applied(number, partition, left.get(number));
            return;
          }
          if (move.kind == AssignmentChange.Kind.RELEASE) {
            release(number, partition, left.getOrDefault(number, 0L));
            return;
          }
          OffsetRange read = new OffsetRange(partition.entry(), left.getOrDefault(number, 0L));
          Partition name = new Partition(topic.name, number);
          if (move.kind == AssignmentChange.Kind.SKIP) {
            movedUp.add(new PartitionState(name, start.wanted(), start.bounds()));
          } else if (move.kind == AssignmentChange.Kind.HAND_OVER) {
            topic.handOvers.moved(number);
          } else {
            partition.backlog = new OffsetRange(start.offset(), start.bounds().end());
            topic.account.startedByAgent(number);
            started.computeIfAbsent(move.why, why -> new TreeMap<>()).put(number, start);
            topic.progress.beginCatchUp(Collections.singleton(number));
            lost.add(new PartitionState(name, reached(number, start), start.bounds()));
          }
          if (move.kind == AssignmentChange.Kind.REWIND) {
            rewound.add(number);
            if (read.size() > 0 && start.offset() < read.until()) {
              repeated.put(number, read);
              topic.account.sentBack(number, read);
            }
          }

          partition.position = start.offset();
          partition.passed = start.offset();
          partition.startedAt = start.offset();
          partition.expectedStart = null;
          topic.outOfRange.starts.remove(number);
          topic.settle(number, partition);
        });
    started.forEach(this::tellOfStarts);
    expired(lost, false);
    expired(movedUp, true);
    if (!repeated.isEmpty()) {
      topic.reader.findings.announce(PartitionFindings.sentBack(topic.name, repeated));
    }
  }

  /** Notes partitions whose backlog is read, and says so when the last one is. */
  void caughtUp(Set<Integer> numbers) {
    for (int number : numbers) {
      HeldPartition partition = topic.held.get(number);
      if (partition != null && partition.phase == Phase.CATCHING_UP) {
        caughtUp.add(number);
        backlogUnread |=
            !topic.account.of(OffsetOutcome.SKIPPED, number).isEmpty()
                || (!topic.readerType().readsInBatches()
                    && partition.backlog != null
                    && !topic.account.covers(number, partition.backlog));
        topic.progress.endCatchUp(Collections.singleton(number));
        partition.phase = Phase.READING;
      }
    }
    if (!caughtUp.isEmpty()
        && topic.held.values().stream().noneMatch(p -> p.phase == Phase.CATCHING_UP)) {
      topic.reader.findings.announce(
          backlogUnread ? null : PartitionFindings.caughtUp(topic.name, caughtUp));
      backlogUnread = false;
      caughtUp.clear();
    }
  }

  /** Tells of offsets that were deleted unread, if these states have any. */
  void expired(List<PartitionState> states, boolean movedUp) {

    states.forEach(
        state ->
            topic.account.expired(
                state.partition().number(),
                new OffsetRange(state.bounds().start() - state.expired(), state.bounds().start())));
    untold.addAll(states);
    untoldMovedUp |= movedUp && !states.isEmpty();
  }

  void expired(int number, OffsetRange range, TopicInfo known) {
    Bounds log =
        new Bounds(
            range.until(), known.bounds.getOrDefault(number, new Bounds(0, range.until())).end());
    expired(
        Collections.singletonList(
            new PartitionState(new Partition(topic.name, number), range.from(), log)),
        false);
  }

  /** The reader entered a new partition here, and it is too late to tell whether that was right. */
  void mayHaveSkipped(int number, long entry) {
    maybeSkipped.put(number, new OffsetRange(0, entry));
    topic.reader.findings.set(
        topic.scope("start"), PartitionFindings.judgedTooLate(topic.name, maybeSkipped));
  }

  /** The reader got a new partition that another member may have read. */
  void leftToTheGroup(int number, long entry) {
    maybeRead.put(number, new OffsetRange(0, entry));
    topic.reader.findings.announce(PartitionFindings.maybeReadByAnother(topic.name, maybeRead));
  }

  /** Adds this topic's backlogs and numbers to the reader's. */
  void report(Decision decision, TopicInfo known) {
    untold.sort(Comparator.comparing(PartitionState::partition));
    topic.reader.findings.announce(ExpiryRules.recordsExpired(topic.name, untold, untoldMovedUp));
    untold.clear();
    untoldMovedUp = false;
    if (!topic.readerType().readsInBatches()) {
      caughtUp(throughTheirBacklog(decision));
    }
    ReaderStatus status = decision.status;
    Set<Integer> behind = new HashSet<>(topic.missing.unread);
    behind.addAll(topic.others.unread);
    long unread = behind.size();
    long added = rewound.size();
    for (Map.Entry<Integer, HeldPartition> each : topic.held.entrySet()) {
      added += each.getValue().added ? 1 : 0;
      if (each.getValue().phase == Phase.CATCHING_UP) {
        behind.add(each.getKey());
        Partition partition = new Partition(topic.name, each.getKey());
        status.catchingUp.add(partition);
        if (topic.samples.forbidPace(each.getKey())) {
          status.unpaced.add(partition);
        }
        decision.unfinished = true;
      }
    }
    if (topic.readerType().readsInBatches() && decision.settings.repairs()) {
      decision.exposed.addAll(status.catchingUp);
      decision.exposed.addAll(status.moves.keySet());
    }
    long backlog =
        known.states(behind, topic.positions()).stream().mapToLong(PartitionState::waiting).sum();
    status.gauges.merge(Gauges.Gauge.PARTITIONS_KNOWN, (long) known.count(), Long::sum);
    status.gauges.merge(Gauges.Gauge.PARTITIONS_READ, (long) topic.held.size(), Long::sum);
    status.gauges.merge(Gauges.Gauge.PARTITIONS_ADDED, added, Long::sum);
    status.gauges.merge(Gauges.Gauge.PARTITIONS_UNREAD, unread, Long::sum);
    status.gauges.merge(Gauges.Gauge.BACKLOG, backlog, Long::sum);
    status.gauges.merge(Gauges.Gauge.EXPIRED, topic.account.expiredCount(), Long::sum);
  }

  private Set<Integer> throughTheirBacklog(Decision decision) {
    Set<Integer> through = new TreeSet<>();
    topic.held.forEach(
        (number, partition) -> {
          long end = partition.backlog == null ? 0 : partition.backlog.until();
          if (partition.phase == Phase.CATCHING_UP && partition.passed >= end) {
            if (topic.account.hasOpenJumpBefore(number, end)) {
              topic.account.needJumpsJudged(decision);
            } else {
              through.add(number);
            }
          }
        });
    return through;
  }

  /** How far the partition is known to have been read, or to be unwanted. */
  private @Nullable Long reached(int number, StartOffset start) {
    Long earlier = topic.progress.earlierOffset(number);
    return start.wanted() > (earlier == null ? 0 : earlier)
        ? Long.valueOf(start.wanted())
        : earlier;
  }

  private void release(int number, HeldPartition partition, long position) {
    // A consumer that is not polling has not told of its last records yet.
    topic.account.processed(number, new OffsetRange(partition.passed, position));
    releasedAt.put(number, position);
    topic.handOvers.released(number, partition, position);
    topic.progress.endCatchUp(Collections.singleton(number));
    topic.held.remove(number);
  }

  private void tellOfStarts(Reason why, Map<Integer, StartOffset> starts) {
    TopicInfo known = topic.snapshot;
    Set<Integer> covered = new TreeSet<>(new SiblingGroup(topic, topic.reader.decision).held);
    if (why != Reason.STARTS_AT_END) {
      covered.removeAll(starts.keySet());
      boolean couldFail =
          topic.readerType().readsInBatches()
              || starts.values().stream().anyMatch(start -> start.waiting() > 0);
      topic.progress.add(starts.keySet(), why, couldFail);
      topic.missing.unread.removeAll(starts.keySet());
      topic.boundaries.added(starts);
      tellOfEarlierRuns(starts);
    }
    int count = known == null ? topic.held.lastKey() + 1 : known.count();
    List<PartitionState> states = known == null ? Collections.emptyList() : topic.states(known);
    topic.reader.findings.announce(
        PartitionFindings.added(
            new TopicAssignment(topic.name, topic.readerType(), count, covered)
                .hasShare(topic.reader.core.settings.shareOf(topic.name) != null)
                .commitsUnknown(topic.commitFailure != null),
            starts,
            why,
            states));
  }

  private void tellOfEarlierRuns(Map<Integer, StartOffset> starts) {
    List<PartitionState> dropped = new ArrayList<>();
    Map<Integer, Ranges> again = new TreeMap<>();
    starts.forEach(
        (number, start) -> {
          Long reached = topic.progress.earlierOffset(number);
          if (reached != null && reached > 0) {
            dropped.add(
                new PartitionState(
                    new Partition(topic.name, number), start.offset(), start.bounds()));
            OffsetRange range = new OffsetRange(start.offset(), reached);
            if (range.size() > 0 && topic.readerType().resumesFromLedger()) {
              again.put(number, Ranges.NONE.plus(range));
              topic.account.sentBack(number, range);
            }
          }
        });
    ActiveFindings findings = topic.reader.findings;
    findings.announce(dropped.isEmpty() ? null : topic.ledger.storeDrops(dropped));
    findings.announce(again.isEmpty() ? null : AccountFindings.repeatsAtStart(topic.name, again));
  }
}
