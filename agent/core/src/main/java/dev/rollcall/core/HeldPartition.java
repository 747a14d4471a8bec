package dev.rollcall.core;

import dev.rollcall.model.OffsetRange;
import org.jspecify.annotations.Nullable;

/** One partition of one reader. {@code docs/how-it-works.md} tells its life. */
final class HeldPartition {
  /** Where it is in that life. */
  enum Phase {
    /** The job may still choose where it starts. Only the job ends this. */
    OPENING,
    /** Its start has to be judged, and an answer is out. */
    UNDECIDED,
    /** A move is on offer. */
    PLANNED,
    /** The agent has started it, and its backlog is not yet processed. */
    CATCHING_UP,
    READING
  }

  /** Whether the group had a commit for it when the reader got it. */
  enum Commit {
    UNKNOWN,
    ABSENT,
    PRESENT,
    /** There is one, but it may be the reader's own, from entering at the end. */
    UNCLEAR
  }

  final long assignedStep;
  Phase phase;

  /** Only an answer from this step on can judge its start. */
  long openedStep;

  /** Whether the agent gave it to the reader. */
  boolean added;

  /** Whether the job went on before its start was judged. */
  boolean entered;

  /** Whether it did so after a check had failed, with its commit not known. */
  boolean enteredUnchecked;

  /** Whether its listener ran while it could still turn out to be new. */
  boolean unwatched;

  /** Whether a search by time was asked for, to judge its start. */
  boolean searched;

  /** Whether its listener committed, or read a position. */
  boolean storedWhileOpening;

  /** Whether no member of its group can have held it earlier. */
  boolean firstOfGroup = true;

  Commit commit = Commit.UNKNOWN;

  /** As that first answer gave it. Later ones may show the reader's own. */
  @Nullable Long firstCommit;

  /** Where the job itself starts it: an offset, or a {@link SeekTarget}. */
  @Nullable Long choice;

  /** What was waiting when the agent started it. */
  @Nullable OffsetRange backlog;

  /** How far it was processed as an added partition, if the job is now taking it over. */
  @Nullable Long handOverAt;

  /** A first start beyond this is left where the job put it. */
  long movedUpFromAtMost;

  @Nullable Long startedAt;

  /** The job has left all before this behind, processed or not. */
  long passed;

  /** Where its first stretch should begin, and where it did. */
  @Nullable Long expectedStart;

  @Nullable Long enteredAt;
  @Nullable Long firstRecord;
  @Nullable Long position;

  /** The position that was known before the latest answer was asked for. */
  @Nullable Long earlierPosition;

  @Nullable Long positionAtQuestion;

  HeldPartition(Phase phase, long step) {
    this.phase = phase;
    this.assignedStep = step;
    this.openedStep = step;
  }

  boolean isUndecided() {
    return phase == Phase.UNDECIDED || phase == Phase.PLANNED;
  }

  boolean mayHaveStoredItsEnd() {
    return entered || storedWhileOpening;
  }

  /** Notes that the job goes on, whatever is known of the partition. */
  void wentOn(boolean checkFailed, boolean showsPosition) {
    if (isUndecided()) {
      enteredUnchecked |= !entered && checkFailed && commit == Commit.UNKNOWN;
      entered = true;
      firstRecord = firstRecord == null && showsPosition ? position : firstRecord;
    }
  }

  /** Whether it was seen to begin beyond the first offset. */
  boolean enteredLate() {
    return firstRecord != null ? firstRecord > 0 : enteredAt != null && enteredAt > 0;
  }

  /** Whether the job has neither chosen its start, nor is known to have a commit there. */
  boolean hasNoOffset() {
    return choice == null && commit != Commit.PRESENT;
  }

  boolean standsAtOrBefore(long offset) {
    return position != null && position <= offset;
  }

  boolean isSettled() {
    return phase == Phase.CATCHING_UP || phase == Phase.READING;
  }

  /** The first offset that it was seen to read, or else one above any. */
  long entry() {
    return firstRecord == null ? Long.MAX_VALUE : firstRecord;
  }
}
