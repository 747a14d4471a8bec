package dev.rollcall.core;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.PendingStart;
import dev.rollcall.core.step.Phase;
import dev.rollcall.model.OffsetRange;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import lombok.AccessLevel;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** One partition of one reader. {@link PartitionView} tells what each part means. */
@Getter
final class HeldPartition implements PartitionView {
  private final long assignedStep;
  private Phase phase;

  @Getter(AccessLevel.NONE)
  private @Nullable PendingStart pending;

  boolean isAdded;
  boolean isFirstOfGroup = true;
  @Nullable Long choice;
  @Nullable Long firstRecord;
  @Nullable Long position;
  @Nullable Long uncheckedStart;
  long passed;
  private Commit commit = Commit.UNKNOWN;
  private @Nullable Long firstCommit;
  private boolean wasEntered;
  private boolean mayHaveStoredItsEnd;
  private @Nullable OffsetRange backlog;
  private @Nullable Long startedAt;
  private @Nullable Long enteredAt;
  private @Nullable Long earlierPosition;

  /** Where its first consumed range should begin. */
  @Getter(AccessLevel.NONE)
  private @Nullable Long expectedStart;

  @Getter(AccessLevel.NONE)
  private @Nullable Long positionAtRequest;

  HeldPartition(Phase phase, long step) {
    this.phase = phase;
    this.assignedStep = step;
    this.pending = phase.isSettled() ? null : new PendingStart(step);
  }

  /** The one place where a phase changes. */
  void enter(Phase next) {
    if (!phase.canBecome(next)) {
      throw new IllegalStateException("a partition cannot go from " + phase + " to " + next);
    }
    if (next.isSettled() != phase.isSettled()) {
      pending = next.isSettled() ? null : new PendingStart(assignedStep);
    }
    phase = next;
  }

  @Override
  public PendingStart pendingStart() {
    return Objects.requireNonNull(pending, "the start is settled");
  }

  void changePending(UnaryOperator<PendingStart> change) {
    pending = change.apply(pendingStart());
  }

  /** The job has made its choice, if any. Only a later answer can judge a choice. */
  void opened(long step) {
    enter(Phase.UNDECIDED);
    if (choice != null) {
      changePending(start -> start.withOpenedStep(step));
    }
  }

  void reopened() {
    enter(Phase.OPENING);
    firstRecord = null;
    enteredAt = null;
    startedAt = null;
    expectedStart = null;
  }

  void storedWhileOpening() {
    mayHaveStoredItsEnd |= phase == Phase.OPENING;
  }

  /** The job goes on before its start is judged. */
  void entered(boolean checkFailed, boolean showsPosition) {
    if (!wasEntered && checkFailed && commit == Commit.UNKNOWN) {
      changePending(start -> start.withEnteredUnchecked(true));
    }
    wasEntered = true;
    mayHaveStoredItsEnd = true;
    firstRecord = firstRecord == null && showsPosition ? position : firstRecord;
  }

  void commitIs(Commit kind, @Nullable Long offset) {
    commit = kind;
    firstCommit = offset;
  }

  void requestSent() {
    positionAtRequest = position;
  }

  void answered() {
    earlierPosition = positionAtRequest;
  }

  /**
   * The job starts it here by itself. A checkpoint's offsets lie beyond batches that it may redo.
   */
  void startsAt(long offset, boolean fromCheckpoint) {
    startedAt = offset;
    passed = Math.max(passed, fromCheckpoint ? 0 : offset);
    uncheckedStart = entry() > offset ? Long.valueOf(offset) : uncheckedStart;
  }

  void resumedAt(long offset) {
    position = offset;
    startedAt = offset;
  }

  /** The agent has sent the reader here. */
  void movedTo(long offset) {
    resumedAt(offset);
    passed = offset;
    expectedStart = null;
    uncheckedStart = null;
  }

  void hasBacklog(OffsetRange waiting) {
    backlog = waiting;
  }

  /** Its first consumed range should begin here. Returns the jump, if it has begun already. */
  Optional<OffsetRange> expect(long offset) {
    if (enteredAt != null) {
      return Optional.of(new OffsetRange(offset, enteredAt));
    }
    expectedStart = offset;
    return Optional.empty();
  }

  /** Returns the jump from where this range should have begun, if that was known. */
  Optional<OffsetRange> consumed(ConsumedRange consumed) {
    OffsetRange range = consumed.range();
    Long expected = consumed.sought() ? null : expectedStart;
    if (!consumed.sought() && expected == null && enteredAt == null) {
      enteredAt = range.from();
    }
    expectedStart = null;
    position = range.until();
    passed = range.until();
    return Optional.ofNullable(expected).map(from -> new OffsetRange(from, range.from()));
  }
}
