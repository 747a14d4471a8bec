package dev.rollcall.model;

import lombok.Value;

/** A slice of earlier offsets that a partition reads in place of its live records. */
@Value
public class Detour {
  OffsetRange slice;

  /** Where the partition goes on after it. */
  long live;

  /** The lowest offset that a commit cannot have from this slice. */
  public long commitFloor() {
    return Math.min(live, slice.until() + 1);
  }
}
