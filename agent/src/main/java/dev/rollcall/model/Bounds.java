package dev.rollcall.model;

/** The oldest offset that a partition still has, and the next one that it will give out. */
public final class Bounds {
  private final long start;
  private final long end;

  public Bounds(long start, long end) {
    this.start = start;
    this.end = end;
  }

  public long start() {
    return start;
  }

  public long end() {
    return end;
  }

  /** How many offsets are there to read for a reader at this one. */
  public long waitingFrom(long offset) {
    return Math.max(0, end - Math.max(offset, start));
  }

  /** How many offsets were deleted before a reader at this one got to them. */
  public long expiredFrom(long offset) {
    return Math.max(0, start - offset);
  }
}
