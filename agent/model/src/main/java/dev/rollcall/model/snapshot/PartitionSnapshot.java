package dev.rollcall.model.snapshot;

import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/** One partition of a recorded topic. An offset that is not known is null. */
@EqualsAndHashCode
public final class PartitionSnapshot {
  /** Why the stream reads it, if it does. */
  public enum Reading {
    OWN,
    ADDED,
    UNREAD
  }

  public int partition;
  public Reading reading = Reading.UNREAD;
  public @Nullable Long position;
  public @Nullable Long start;
  public @Nullable Long end;
}
