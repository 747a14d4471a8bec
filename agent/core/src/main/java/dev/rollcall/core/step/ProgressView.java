package dev.rollcall.core.step;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this run and earlier ones have done with one topic's partitions, as steps may read it. */
public interface ProgressView {
  /** Those that this run or an earlier one has added, and that the job has not taken over. */
  Set<Integer> added();

  /** The same, if no setting asked for them, and else none. */
  Set<Integer> addedByDefault();

  /** How far an earlier run processed a partition that it added, or null. */
  @Nullable Long earlierOffset(int partition);

  /** Whether the job has ever listed it itself. */
  boolean wasListed(int partition);

  boolean isCatchingUp(int partition);

  /** The failed starts before this one, unless this one has cleared the added partitions. */
  int failedBefore();

  /** The fetch size that the largest record seen to block the job needs, or 0. */
  long recordSize();

  default boolean isAdded(int partition) {
    return added().contains(partition);
  }
}
