package dev.rollcall.model;

/** A stored record, or compressed batch, that does not fit a job's fetch size. */
public final class LargeRecord {
  private final Partition partition;
  private final long offset;
  private final long sizeNeeded;

  public LargeRecord(Partition partition, long offset, long sizeNeeded) {
    this.partition = partition;
    this.offset = offset;
    this.sizeNeeded = sizeNeeded;
  }

  public Partition partition() {
    return partition;
  }

  public long offset() {
    return offset;
  }

  /** A fetch size that reads it, or 0 where the broker does not tell. */
  public long sizeNeeded() {
    return sizeNeeded;
  }
}
