package dev.rollcall.core;

import dev.rollcall.core.rules.ReaderType;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * Whether a member is the first of its group to get a partition. Without commits, nothing else
 * shows that another member has read it.
 */
@RequiredArgsConstructor
final class GroupAssignments {
  /** An answer that comes this soon after an assignment shows what the group then shared out. */
  private static final long PROMPT_MILLIS = 1_000;

  /** Brokers that assign have shared out a new partition after a few heartbeats. */
  private static final long SHARED_OUT_MILLIS = 30_000;

  private final TopicState topic;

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

  void assigned(Map<Integer, HeldPartition> gained, int topicSize, boolean topicIsNew) {
    ReaderType readerType = topic.reader.spec.readerType;
    // A member that joins cannot know what its group has read. A stream is its group's only one.
    boolean joins =
        assignedStep == 0 && readerType.subscribes() && !readerType.readsInBatches() && !topicIsNew;
    int before = joins || isUnsure() ? Integer.MAX_VALUE : sharedOut;
    gained.forEach(
        (number, partition) -> {
          partition.firstOfGroup = number >= before || lostUnread.contains(number);
          sharedOut = Math.max(sharedOut, number + 1);
        });
    sharedOut = Math.max(sharedOut, topicSize);
    boolean hasAll = topic.held.size() >= sharedOut;
    alone = hasAll && (hadAll || assignedStep == 0);
    hadAll = hasAll;
    answered = false;
    lostUnread.clear();
    assignedStep = topic.reader.core.step;
    assignedAt = topic.reader.core.now;
  }

  void revoked(int number, HeldPartition partition) {
    if (partition.firstOfGroup && partition.firstRecord == null) {
      lostUnread.add(number);
    }
  }

  void answered(TopicInfo answer) {
    if (answer.count() > latestCount) {
      latestCount = answer.count();
      grownAt = answer.askedAt;
    }
    boolean prompt =
        answer.step >= assignedStep && topic.reader.core.now - assignedAt <= PROMPT_MILLIS;
    boolean longAgo =
        topic.reader.spec.assignedByBroker && answer.askedAt - grownAt > SHARED_OUT_MILLIS;
    if (topic.reader.spec.readerType.subscribes() && (prompt || longAgo || isUnsure())) {
      sharedOut = Math.max(sharedOut, answer.count());
    }
    answered |= answer.step >= assignedStep;
  }

  /** Another member may have got partitions that this one's client had not heard of. */
  private boolean isUnsure() {
    return !answered && !alone && topic.readerType().subscribes();
  }
}
