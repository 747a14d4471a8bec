package dev.rollcall.model;

import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The offsets from one, inclusive, until another, exclusive. */
@EqualsAndHashCode
@RequiredArgsConstructor
public final class OffsetRange {
  @Getter private final long from;
  @Getter private final long until;

  public long size() {
    return Math.max(0, until - from);
  }

  @Override
  public String toString() {
    return from + " to " + (until - 1);
  }
}
