package dev.rollcall.core.history;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;

/** Why a reader starts a partition where it does. */
enum StartKind {
  /** Its store or its group's commit says so. */
  STORED,
  /** The job or the operator has asked for the log's end. */
  CHOSEN,
  /** It has no offset, and {@code auto.offset.reset} skips. */
  RESET,
  /** It has no offset of its own, and its group's commit was not read in time. */
  STORED_OR_RESET;

  static StartKind of(TopicView topic, PartitionView partition) {
    Long choice = partition.choice();
    if (choice != null && choice != SeekTarget.LOG_START && choice < 0) {
      // A query without a checkpoint starts at the end by default.
      return topic.type().readsInBatches() ? RESET : CHOSEN;
    }
    if (partition.backlog() != null) {
      return topic.settings().startsAtLatest()
          ? CHOSEN
          : partition.backlog().size() == 0 ? RESET : STORED;
    }
    boolean hasNoOffset = choice == null && partition.commit() != PartitionView.Commit.PRESENT;
    if (!hasNoOffset || !topic.spec().resetSkips) {
      return STORED;
    }
    return partition.commit() == PartitionView.Commit.ABSENT ? RESET : STORED_OR_RESET;
  }
}
