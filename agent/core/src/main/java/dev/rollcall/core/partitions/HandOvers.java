package dev.rollcall.core.partitions;

import dev.rollcall.core.history.HistoryFindings;
import dev.rollcall.core.history.Resumption;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.PendingStart;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.findings.Finding;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Gives an added partition to the job, or to a sibling, once that takes it by itself. */
public final class HandOvers {
  private final Set<Integer> handedOver = new TreeSet<>();

  /** Those that an earlier run added, and whose start in this run has been dealt with. */
  private final Set<Integer> resumed = new HashSet<>();

  /** A decision, and the partitions whose start no other step may judge. */
  public static final class Result {
    public final Decision decision = new Decision();
    public final Set<Integer> underWay = new HashSet<>();
  }

  /** The partition has been moved up to what was processed. Returns the notice of that. */
  public Finding moved(TopicView topic, int number) {
    resumed.add(number);
    return tell(topic, number);
  }

  /** Whether the ledger must go on speaking for it, since the job's store is behind. */
  public static boolean isAheadOfTheStore(TopicView topic, Resumption resumption, int number) {
    // Only a boundary that the job's own offsets equal overrules an offset in its store.
    Long confirmed =
        resumption.match() == Resumption.Match.EQUAL && topic.progress().isAdded(number)
            ? resumption.offsets().get(number)
            : null;
    Long choice =
        confirmed != null && topic.held().containsKey(number) ? topic.held(number).choice() : null;
    return confirmed != null
        && choice != null
        && choice >= 0
        && choice < confirmed
        // A job may store nothing for a partition until it has had a record there.
        && !(topic.reader().hadGoodBatch() && topic.held(number).passed() > confirmed);
  }

  public Result decide(TopicView topic, SiblingGroup siblings, Resumption resumption) {
    Result result = new Result();
    Decision decision = result.decision;
    Set<Integer> twice = new TreeSet<>();
    boolean mayRelease = !topic.type().readsInBatches() && topic.settings().repairs();
    topic
        .held()
        .forEach(
            (number, partition) -> {
              PendingStart.HandOver handOver =
                  partition.isSettled() ? null : partition.pendingStart().handOver();
              boolean undecided = partition.phase().isUndecided();
              if (handOver != null) {
                result.underWay.add(number);
              }
              if (partition.isAdded() && siblings.supplied().containsKey(number)) {
                if (mayRelease && siblings.isOwnedInGroupOf(topic.spec(), number)) {
                  offer(topic, decision, number, AssignmentChange.Kind.RELEASE, 0);
                } else {
                  twice.add(number);
                }
              } else if (undecided && handOver != null) {
                moveUp(topic, decision, number, handOver);
              } else if (undecided
                  && mayRelease
                  && siblings.isAddedInGroupOf(topic.spec(), number)) {
                // Its start is judged once the sibling has let go of it.
                decision.waiting |= !partition.wasEntered();
                result.underWay.add(number);
              } else if (!resumed.contains(number)
                  && isAheadOfTheStore(topic, resumption, number)) {
                resume(
                    topic,
                    decision,
                    number,
                    Objects.requireNonNull(resumption.offsets().get(number)));
              }
            });
    result.underWay.removeAll(decision.settled);
    decision.unfinished = !result.underWay.isEmpty();
    if (!twice.isEmpty()) {
      decision.conditions.add(PartitionFindings.readTwice(topic.name(), twice));
    }
    return result;
  }

  private void moveUp(
      TopicView topic, Decision decision, int number, PendingStart.HandOver handOver) {
    PartitionView partition = topic.held(number);
    Long choice = partition.choice();
    long processed = handOver.processedUpTo();
    long start = choice == null || choice == SeekTarget.LOG_START ? 0 : choice;
    // A consumer that takes over its own partition with no seek just goes on.
    boolean goesOn = choice == null && handOver.movedUpFromAtMost() == Long.MAX_VALUE;
    if (start >= 0
        && start < processed
        && start <= handOver.movedUpFromAtMost()
        && !partition.isBeyond(processed)
        && !goesOn
        && topic.settings().repairs()) {
      decision.planned.add(number);
      offer(topic, decision, number, AssignmentChange.Kind.HAND_OVER, processed);
    } else {
      decision.settled.add(number);
      decision.notices.add(tell(topic, number));
    }
  }

  private static void resume(TopicView topic, Decision decision, int number, long processed) {
    Bounds log = topic.log(number);
    if (log != null
        && processed >= log.start()
        && !topic.held(number).isBeyond(processed)
        && topic.settings().repairs()) {
      offer(topic, decision, number, AssignmentChange.Kind.HAND_OVER, processed);
    }
  }

  private static void offer(
      TopicView topic, Decision decision, int number, AssignmentChange.Kind kind, long offset) {
    decision.moves.put(
        topic.partition(number),
        new AssignmentChange(kind, StartOffset.afterProcessed(offset), Reason.NAMED));
  }

  private Finding tell(TopicView topic, int number) {
    handedOver.add(number);
    return HistoryFindings.handedOver(topic.name(), handedOver);
  }
}
