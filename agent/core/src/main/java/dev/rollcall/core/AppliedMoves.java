package dev.rollcall.core;

import dev.rollcall.core.history.HistoryFindings;
import dev.rollcall.core.partitions.PartitionFindings;
import dev.rollcall.core.partitions.TopicAssignment;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.PendingStart;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Notes the moves that the job's thread has made in one topic, and tells of them. */
final class AppliedMoves {
  private final TopicState topic;
  private final HeldTopic held;
  private final List<PartitionState> expiredBeforeStart = new ArrayList<>();
  private final List<PartitionState> movedUp = new ArrayList<>();
  private final TopicRanges readAgain = new TopicRanges();
  private final Map<Reason, Map<Integer, StartOffset>> started = new EnumMap<>(Reason.class);

  AppliedMoves(TopicState topic) {
    this.topic = topic;
    this.held = topic.held;
  }

  /** The positions are those that the reader has left. */
  void note(Map<Integer, AssignmentChange> moves, Map<Integer, Long> left) {
    moves.forEach((number, move) -> note(number, move, left.get(number)));
    topic.shared.changed();
    started.forEach(this::tellOfStarts);
    topic.history.expired(expiredBeforeStart, false);
    topic.history.expired(movedUp, true);
    if (!readAgain.isEmpty()) {
      topic.outbox.notice(PartitionFindings.sentBack(held.name(), readAgain));
    }
  }

  private void note(int number, AssignmentChange move, @Nullable Long left) {
    StartOffset start = move.start;
    switch (move.kind) {
      case WITHHOLD:
        withheld(number, left);
        return;
      case RELEASE:
        released(number, left == null ? 0 : left);
        return;
      case ADD:
        held.add(number);
        started(number, move);
        break;
      case REWIND:
        started(number, move);
        rewound(number, start, left == null ? 0 : left);
        break;
      case SKIP:
        movedUp.add(new PartitionState(held.partition(number), start.wanted(), start.bounds()));
        break;
      case RETURN:
        topic.returns.moved(number);
        break;
      case HAND_OVER:
        topic.outbox.notice(topic.handOvers.moved(held, number));
        break;
    }
    held.held(number).movedTo(start.offset());
    topic.history.positions().moved(held, number, start.offset());
    held.settle(number);
  }

  private void started(int number, AssignmentChange move) {
    StartOffset start = move.start;
    held.held(number).hasBacklog(new OffsetRange(start.offset(), start.bounds().end()));
    held.progress().beginCatchUp(Collections.singleton(number));
    topic.history.startedByAgent(number);
    started.computeIfAbsent(move.why, why -> new TreeMap<>()).put(number, start);
    // How far the partition is known to have been read, or to be unwanted.
    Long earlier = held.progress().earlierOffset(number);
    Long reached =
        start.wanted() > (earlier == null ? 0 : earlier) ? Long.valueOf(start.wanted()) : earlier;
    expiredBeforeStart.add(new PartitionState(held.partition(number), reached, start.bounds()));
  }

  private void rewound(int number, StartOffset start, long left) {
    OffsetRange read = new OffsetRange(held.held(number).entry(), left);
    topic.rewound.add(number);
    if (read.size() > 0 && start.offset() < read.until()) {
      readAgain.add(number, read);
      topic.history.sentBack(number, read);
    }
  }

  private void withheld(int number, @Nullable Long position) {
    topic.apply(topic.share.withheld(held, number, position));
    topic.history.positions().leave(held, Collections.singleton(number), false);
    HeldPartition partition = Objects.requireNonNull(held.held().remove(number));
    if (!partition.isAdded()) {
      held.withheld().put(number, partition);
    }
    topic.history.revoked(Collections.singleton(number));
  }

  /** The reader has let go of an added partition, for the sibling that the job has given it to. */
  private void released(int number, long position) {
    HeldPartition added = held.held(number);
    OffsetRange backlog = added.backlog();
    // A consumer that is not polling has not told of its last records yet.
    topic.history.processed(number, new OffsetRange(added.passed(), position));
    topic.history.positions().moved(held, number, position);
    topic.history.positions().leave(held, Collections.singleton(number), false);
    topic.missing.releasedAt(number, position);
    // A later offset may be that of a record that is looked up.
    PendingStart.HandOver handOver =
        new PendingStart.HandOver(position, backlog == null ? 0 : backlog.from());
    for (TopicState sibling : topic.shared.members()) {
      HeldPartition own = sibling.held.held().get(number);
      if (own != null
          && !own.isAdded()
          && !own.isSettled()
          && sibling.held.spec().sharesGroupWith(held.spec())) {
        own.changePending(start -> start.withHandOver(handOver));
        sibling.history.takeOver(number, topic.history.of(OffsetOutcome.PROCESSED, number));
      }
    }
    held.progress().endCatchUp(Collections.singleton(number));
    held.held().remove(number);
  }

  private void tellOfStarts(Reason why, Map<Integer, StartOffset> starts) {
    Set<Integer> covered = new TreeSet<>(topic.shared.groupOf(topic).held());
    if (why != Reason.STARTS_AT_END) {
      covered.removeAll(starts.keySet());
      boolean couldFail =
          held.type().readsInBatches()
              || starts.values().stream().anyMatch(start -> start.waiting() > 0);
      held.progress().add(starts.keySet(), why, couldFail);
      topic.missing.added(starts.keySet());
      topic.boundaries.added(held, starts);
      tellOfEarlierRuns(starts);
    }
    TopicInfo known = held.known();
    TopicAssignment assignment =
        TopicAssignment.of(held, known == null ? held.held().lastKey() + 1 : known.count(), covered)
            .hasShare(held.share() != null)
            .commitsUnknown(held.commitFailure() != null);
    topic.outbox.notice(
        PartitionFindings.added(
            assignment,
            starts,
            why,
            known == null ? Collections.emptyList() : topic.missing.states(held, known)));
  }

  private void tellOfEarlierRuns(Map<Integer, StartOffset> starts) {
    List<PartitionState> dropped = new ArrayList<>();
    TopicRanges again = new TopicRanges();
    starts.forEach(
        (number, start) -> {
          Long reached = held.progress().earlierOffset(number);
          if (reached != null && reached > 0) {
            dropped.add(new PartitionState(held.partition(number), start.offset(), start.bounds()));
            if (held.type().resumesFromLedger()) {
              again.add(number, new OffsetRange(start.offset(), reached));
            }
          }
        });
    again.forEachRange(topic.history::sentBack);
    if (!dropped.isEmpty()) {
      topic.outbox.notice(
          HistoryFindings.storeDrops(
              held.name(),
              held.type(),
              dropped,
              topic.ledgerAddress.isEmpty()
                  ? String.valueOf(held.spec().ledger(held.settings()))
                  : topic.ledgerAddress,
              String.valueOf(topic.ledger.job())));
    }
    if (!again.isEmpty()) {
      topic.outbox.notice(HistoryFindings.repeatsAtStart(held.name(), again));
    }
  }
}
