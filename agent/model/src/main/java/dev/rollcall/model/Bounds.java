package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;

/** The oldest offset that a partition still has, and the next one that it will give out. */
@RequiredArgsConstructor
@ToString
public final class Bounds {
  @Getter private final long start;
  @Getter private final long end;

  /** How many offsets are there to read for a reader at this one. */
  public long waitingFrom(long offset) {
    return Math.max(0, end - Math.max(offset, start));
  }

  /** How many offsets were deleted before a reader at this one got to them. */
  public long expiredFrom(long offset) {
    return Math.max(0, start - offset);
  }
}
