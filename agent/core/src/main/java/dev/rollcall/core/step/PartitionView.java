package dev.rollcall.core.step;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.OffsetRange;
import org.jspecify.annotations.Nullable;

/** One partition of one reader, as steps may read it. Null stands for what is not known. */
public interface PartitionView {
  /** Whether the group had a commit for it when the reader got it. */
  enum Commit {
    UNKNOWN,
    ABSENT,
    PRESENT,
    /** There is one, but it may be the reader's own, from entering at the end. */
    UNCLEAR
  }

  Phase phase();

  long assignedStep();

  /** Whether the agent gave it to the reader. */
  boolean isAdded();

  /** It throws once the start is settled. */
  PendingStart pendingStart();

  /** Where the job itself starts it: an offset, or a {@link SeekTarget}. */
  @Nullable Long choice();

  Commit commit();

  /** As the first answer gave it. Later ones may show the reader's own. */
  @Nullable Long firstCommit();

  /** Whether no member of its group can have held it earlier. */
  boolean isFirstOfGroup();

  /** Whether the job went on before its start was judged. */
  boolean wasEntered();

  /** Whether the job may have committed the log's end before its start was judged. */
  boolean mayHaveStoredItsEnd();

  /** What was waiting when the agent started it. */
  @Nullable OffsetRange backlog();

  @Nullable Long startedAt();

  /** Where its first consumed range began. */
  @Nullable Long enteredAt();

  @Nullable Long firstRecord();

  /** The job has left all before this behind, processed or not. */
  long passed();

  @Nullable Long position();

  /** The position that was known before the latest answer was asked for. */
  @Nullable Long earlierPosition();

  /** Where it starts, until an answer has been compared with that. */
  @Nullable Long uncheckedStart();

  default boolean isSettled() {
    return phase().isSettled();
  }

  /** The job's choice, or else its group's commit. */
  default @Nullable Long ownStart() {
    return choice() != null ? choice() : firstCommit();
  }

  default boolean hasNoOffset() {
    return choice() == null && commit() != Commit.PRESENT;
  }

  /** The first offset that it was seen to read, or else one above any. */
  default long entry() {
    Long first = firstRecord();
    return first == null ? Long.MAX_VALUE : first;
  }

  default boolean isBeyond(long offset) {
    Long at = position();
    return at != null && at > offset;
  }

  default boolean standsAtOrBefore(long offset) {
    return position() != null && !isBeyond(offset);
  }
}
