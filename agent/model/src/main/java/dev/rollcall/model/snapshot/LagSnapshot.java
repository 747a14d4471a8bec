package dev.rollcall.model.snapshot;

import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/** How far a stream is behind in a topic. Times are milliseconds since 1970; null is not known. */
@EqualsAndHashCode
public final class LagSnapshot {
  /** Offsets that wait, in the partitions that it reads and in those that it should. */
  public @Nullable Long records;

  /** When the oldest of those records was written, and when retention may delete it. */
  public @Nullable Long oldestUnreadAt;

  public @Nullable Long expiresAt;

  /** Records that expired unread were written between these times. */
  public @Nullable Long lostFrom;

  public @Nullable Long lostUntil;

  /** It is 0 for a stream that keeps up. */
  public @Nullable Long catchUpMillis;

  /** For a stream that is behind: whether fewer records wait than before. */
  public @Nullable Boolean gaining;

  /** Why a time is not known, as a sentence. */
  public @Nullable String unknownBecause;
}
