package dev.rollcall.model;

import lombok.Value;

/** Where a run stood in one partition, when that was last recorded. */
@Value
public class Position {
  /** The run was done with all before this. */
  long offset;

  /** It may have got this far unrecorded: to the end of its running batch, or of its next polls. */
  long inFlightUntil;

  /** The end of the batches that were waiting behind the running one. */
  long queuedUntil;

  /** Whether the run has let go of the partition, and so got no further. */
  boolean isFinal;

  public static Position finalAt(long offset) {
    return new Position(offset, offset, offset, true);
  }

  /** The one that has come further. Of two at one offset, the one that leaves more open. */
  public Position furthest(Position other) {
    if (offset != other.offset) {
      return offset > other.offset ? this : other;
    }
    return new Position(
        offset,
        Math.max(inFlightUntil, other.inFlightUntil),
        Math.max(queuedUntil, other.queuedUntil),
        isFinal && other.isFinal);
  }

  public Position cappedAt(long end) {
    return new Position(
        Math.min(offset, end), Math.min(inFlightUntil, end), Math.min(queuedUntil, end), isFinal);
  }
}
