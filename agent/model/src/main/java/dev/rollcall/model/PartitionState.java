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

  /**
   * That of a job for which retention took these offsets, in a log that may have no known bounds.
   */
  public static PartitionState having(
      Partition partition, OffsetRange expired, @Nullable Bounds log) {
    return new PartitionState(
        partition,
        expired.from(),
        new Bounds(expired.until(), Math.max(expired.until(), log == null ? 0 : log.end())));
  }

  /** Offsets that are in the log and that the job has not read. */
  public long waiting() {
    return bounds.waitingFrom(offset == null ? 0 : offset);
  }

  /** Offsets that were deleted before the job read them. */
  public long expired() {
    return bounds.expiredFrom(offset == null ? 0 : offset);
  }

  public OffsetRange expiredRange() {
    return new OffsetRange(bounds.start() - expired(), bounds.start());
  }
}
