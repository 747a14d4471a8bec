package dev.rollcall.core.history;

import dev.rollcall.model.OffsetRange;
import org.jspecify.annotations.Nullable;

/** Where one reader has started one partition, and how far it has come there. */
final class Cursor {
  /** A consumer's next interval may be this many times as busy as its last. */
  private static final int LEEWAY = 2;

  final long createdAt;
  long start;
  long offset;

  /** Null while the job may still throw its first polls away, and start elsewhere. */
  @Nullable StartKind kind;

  /** Where it stood at the last answer. */
  long atAnswer;

  private long readSinceAnswer;
  private long readBefore;

  Cursor(long start, long now) {
    this.createdAt = now;
    this.start = start;
    this.offset = start;
    this.atAnswer = start;
  }

  void read(OffsetRange range) {
    offset = range.until();
    readSinceAnswer += range.size();
  }

  void answered() {
    atAnswer = offset;
    readBefore = readSinceAnswer;
    readSinceAnswer = 0;
  }

  /** How far a consumer may get before its position is next recorded. */
  long reach() {
    return offset + LEEWAY * Math.max(readBefore, readSinceAnswer);
  }
}
