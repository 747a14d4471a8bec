package dev.rollcall.core.step;

import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** What a partition has only until its start is {@link Phase#isSettled settled}. */
@Value
@With
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class PendingStart {
  /** Only an answer from this step on can judge the start. */
  long openedStep;

  /** Whether the job went on after a check had failed, with the commit not known. */
  boolean enteredUnchecked;

  /** Whether the job's listener ran while the partition could still turn out to be new. */
  boolean unwatched;

  /** Whether a search by time was asked for, to judge the start. */
  boolean searched;

  @Nullable HandOver handOver;

  public PendingStart(long openedStep) {
    this(openedStep, false, false, false, null);
  }

  /** The job is taking over a partition that it, or a sibling, has read as an added one. */
  @Value
  public static class HandOver {
    long processedUpTo;

    /** A first start beyond this is left where the job put it. */
    @With long movedUpFromAtMost;
  }
}
