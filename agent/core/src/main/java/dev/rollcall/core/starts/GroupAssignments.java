package dev.rollcall.core.starts;

import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.HashSet;
import java.util.Set;
import lombok.Getter;

/**
 * Whether a member is the first of its group to get a partition. Without commits, nothing else
 * shows that another member has read it.
 */
final class GroupAssignments {
  /** An answer that comes this soon after an assignment shows what the group then shared out. */
  private static final long PROMPT_MILLIS = 1_000;

  /** Brokers that assign have shared out a new partition after a few heartbeats. */
  private static final long SHARED_OUT_MILLIS = 30_000;

  /** Those that it lost in this rebalance without having read them. */
  private final Set<Integer> lostUnread = new HashSet<>();

  /** The partitions below this one have been given to some member. */
  private int sharedOut;

  private boolean hadAll;

  /** Whether it has had every partition that it knew of twice in a row, or from its start. */
  private boolean alone;

  /** Whether the cluster has answered since its last assignment. */
  private boolean answered = true;

  private int latestCount;
  private long grownAt;
  @Getter private long assignedStep;
  private long assignedAt;

  /** Returns those of the gained partitions that no member can have held earlier. */
  Set<Integer> assigned(TopicView topic, Set<Integer> gained, int topicSize, boolean topicIsNew) {
    // A member that joins cannot know what its group has read. A stream is its group's only one.
    boolean joins =
        assignedStep == 0
            && topic.type().subscribes()
            && !topic.type().readsInBatches()
            && !topicIsNew;
    int before = joins || isUnsure(topic) ? Integer.MAX_VALUE : sharedOut;
    Set<Integer> first = new HashSet<>(gained);
    first.removeIf(number -> number < before && !lostUnread.contains(number));
    gained.forEach(number -> sharedOut = Math.max(sharedOut, number + 1));
    sharedOut = Math.max(sharedOut, topicSize);
    boolean hasAll = topic.held().size() >= sharedOut;
    alone = hasAll && (hadAll || assignedStep == 0);
    hadAll = hasAll;
    answered = false;
    lostUnread.clear();
    assignedStep = topic.reader().step();
    assignedAt = topic.reader().now();
    return first;
  }

  void revoked(int number, PartitionView partition) {
    if (partition.isFirstOfGroup() && partition.firstRecord() == null) {
      lostUnread.add(number);
    }
  }

  void answered(TopicView topic, TopicInfo answer) {
    if (answer.count() > latestCount) {
      latestCount = answer.count();
      grownAt = answer.askedAt;
    }
    boolean prompt =
        answer.step >= assignedStep && topic.reader().now() - assignedAt <= PROMPT_MILLIS;
    boolean longAgo = topic.spec().assignedByBroker && answer.askedAt - grownAt > SHARED_OUT_MILLIS;
    if (topic.type().subscribes() && (prompt || longAgo || isUnsure(topic))) {
      sharedOut = Math.max(sharedOut, answer.count());
    }
    answered |= answer.step >= assignedStep;
  }

  /** Another member may have got partitions that this one's client had not heard of. */
  private boolean isUnsure(TopicView topic) {
    return !answered && !alone && topic.type().subscribes();
  }
}
