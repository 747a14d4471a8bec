package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;

/** A stored record, or compressed batch, that does not fit a job's fetch size. */
@Getter
@RequiredArgsConstructor
@ToString
public final class LargeRecord {
  private final Partition partition;
  private final long offset;

  /** A fetch size that reads it, or 0 where the broker does not tell. */
  private final long sizeNeeded;
}
