package dev.rollcall.model;

import org.jspecify.annotations.Nullable;

/** Where a job stands in one partition. */
public final class PartitionState {
  private final Partition partition;
  private final @Nullable Long offset;
  private final Bounds bounds;

  /** The offset is the next that the job reads, or null if it does not read this partition. */
  public PartitionState(Partition partition, @Nullable Long offset, Bounds bounds) {
    this.partition = partition;
    this.offset = offset;
    this.bounds = bounds;
  }

  public Partition partition() {
    return partition;
  }

  public @Nullable Long offset() {
    return offset;
  }

  public Bounds bounds() {
    return bounds;
  }

  /** Offsets that are in the log and that the job has not read. */
  public long waiting() {
    return bounds.waitingFrom(offset == null ? 0 : offset);
  }

  /** Offsets that were deleted before the job read them. */
  public long expired() {
    return bounds.expiredFrom(offset == null ? 0 : offset);
  }
}
