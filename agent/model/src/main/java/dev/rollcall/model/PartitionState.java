package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Where a job stands in one partition. */
@Getter
@RequiredArgsConstructor
public final class PartitionState {
  private final Partition partition;

  /** The next that the job reads, or null if it does not read this partition. */
  private final @Nullable Long offset;

  private final Bounds bounds;

  /** Offsets that are in the log and that the job has not read. */
  public long waiting() {
    return bounds.waitingFrom(offset == null ? 0 : offset);
  }

  /** Offsets that were deleted before the job read them. */
  public long expired() {
    return bounds.expiredFrom(offset == null ? 0 : offset);
  }
}
