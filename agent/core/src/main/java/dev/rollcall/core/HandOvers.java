package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.AccountFindings;
import dev.rollcall.core.rules.PartitionFindings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.Resumption;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives an added partition to the job, or to a sibling, once that takes it by itself. */
final class HandOvers {
  private final TopicState topic;
  private final Set<Integer> handedOver = new TreeSet<>();

  /** Those that an earlier run added, and whose start in this run has been dealt with. */
  private final Set<Integer> resumed = new HashSet<>();

  HandOvers(TopicState topic) {
    this.topic = topic;
  }

  /** The job has assigned a partition that it had been given, and stood here in it. */
  void takenOver(int number, HeldPartition partition, @Nullable Long position) {
    partition.phase = Phase.OPENING;
    partition.position = null;
    partition.handOverAt = position == null ? 0 : position;
    partition.movedUpFromAtMost = Long.MAX_VALUE;
  }

  /** The reader has let go of an added partition at this position. */
  void released(int number, HeldPartition lent, long position) {
    for (ReaderState kin : topic.reader.core.kinOf(topic.reader)) {
      TopicState same = kin.topics.get(topic.name);
      HeldPartition partition = same == null ? null : same.held.get(number);
      if (same != null
          && partition != null
          && !partition.added
          && !partition.isSettled()
          && kin.spec.sharesGroupWith(topic.reader.spec)) {
        partition.handOverAt = position;
        // A later offset may be that of a record that is looked up.
        partition.movedUpFromAtMost = lent.backlog == null ? 0 : lent.backlog.from();
        same.account.takeOver(number, topic.account);
      }
    }
  }

  /** The job has sent its other partitions back too, so it means to read all again. */
  void rewound() {
    topic.held.values().forEach(partition -> partition.movedUpFromAtMost = Long.MIN_VALUE);
  }

  void moved(int number) {
    resumed.add(number);
    tell(number);
  }

  /** Whether the ledger must go on speaking for it, since the job's store is behind. */
  boolean isAheadOfTheStore(int number) {
    HeldPartition partition = topic.held.get(number);
    Long resume = confirmedOffset(number);
    return partition != null
        && partition.choice != null
        && resume != null
        && partition.choice >= 0
        && partition.choice < resume
        && !topic.reader.hadGoodBatch;
  }

  void decide(Decision decision, SiblingGroup family) {
    Set<Integer> twice = new TreeSet<>();
    topic.held.forEach(
        (number, partition) -> {
          if (partition.added && family.supplied.containsKey(number)) {
            if (topic.readerType().readsInBatches()
                || !decision.settings.repairs()
                || !family.claimed.contains(number)) {
              twice.add(number);
            } else {
              offer(decision, number, AssignmentChange.Kind.RELEASE, 0);
            }
          } else if (partition.isUndecided() && partition.handOverAt != null) {
            moveUp(decision, number, partition, partition.handOverAt);
          } else if (partition.isUndecided()
              && family.lent.contains(number)
              && !topic.readerType().readsInBatches()
              && decision.settings.repairs()) {
            decision.unfinished = true;
            decision.status.waiting |= !partition.entered;
            decision.awaitedFromSibling.add(new Partition(topic.name, number));
          } else if (!resumed.contains(number) && isAheadOfTheStore(number)) {
            resume(decision, number, partition);
          }
        });
    topic.reader.findings.set(
        topic.scope("twice"),
        twice.isEmpty() ? null : PartitionFindings.readTwice(topic.name, twice));
  }

  /** Only a boundary that the job's own offsets equal overrules an offset in its store. */
  private @Nullable Long confirmedOffset(int number) {
    Resumption resumption = topic.boundaries.resumption();
    return resumption.match() == Resumption.Match.EQUAL && topic.progress.isAdded(number)
        ? resumption.offsets().get(number)
        : null;
  }

  private void moveUp(Decision decision, int number, HeldPartition partition, long processed) {
    long start =
        partition.choice == null || partition.choice == SeekTarget.LOG_START ? 0 : partition.choice;
    boolean passed = partition.position != null && partition.position > processed;
    // A consumer that takes over its own partition with no seek just goes on.
    boolean goesOn = partition.choice == null && partition.movedUpFromAtMost == Long.MAX_VALUE;
    if (start >= 0
        && start < processed
        && start <= partition.movedUpFromAtMost
        && !passed
        && !goesOn
        && decision.settings.repairs()) {
      partition.phase = Phase.PLANNED;
      offer(decision, number, AssignmentChange.Kind.HAND_OVER, processed);
    } else {
      topic.settle(number, partition);
      tell(number);
    }
  }

  private void resume(Decision decision, int number, HeldPartition partition) {
    long processed = Objects.requireNonNull(confirmedOffset(number));
    Bounds log = topic.snapshot == null ? null : topic.snapshot.bounds.get(number);
    boolean passed = partition.position != null && partition.position > processed;
    if (log != null && processed >= log.start() && !passed && decision.settings.repairs()) {
      offer(decision, number, AssignmentChange.Kind.HAND_OVER, processed);
    }
  }

  private void offer(Decision decision, int number, AssignmentChange.Kind kind, long offset) {
    decision.status.moves.put(
        new Partition(topic.name, number),
        new AssignmentChange(kind, StartOffset.afterProcessed(offset), Reason.NAMED));
  }

  private void tell(int number) {
    handedOver.add(number);
    topic.reader.findings.announce(AccountFindings.handedOver(topic.name, handedOver));
  }
}
