package dev.rollcall.kafka;

import dev.rollcall.model.LogSample;
import dev.rollcall.model.LogSample.Gaps;
import java.util.OptionalLong;

/** One pass over a partition's offsets, which is told of batches in the order of the log. */
final class OffsetWalk {
  private final long from;
  private final long end;
  private final long allowance;
  private long next;
  private long bytes;
  private long offsetsWeighed;
  private boolean gap;
  private boolean transactional;
  private boolean unsure;
  private boolean metRecords;
  private OptionalLong firstRecord = OptionalLong.empty();
  private OptionalLong firstTimestamp = OptionalLong.empty();

  /** It is done at the end, or once it has seen the allowance of bytes. */
  OffsetWalk(long from, long end, long allowance) {
    this.from = from;
    this.end = end;
    this.allowance = allowance;
    this.next = from;
  }

  long next() {
    return next;
  }

  long end() {
    return end;
  }

  long bytesLeft() {
    return allowance - bytes;
  }

  boolean reachedEnd() {
    return next >= end;
  }

  boolean isDone() {
    return reachedEnd() || bytesLeft() <= 0;
  }

  /** Offsets that each hold a record. A negative timestamp is none. */
  void records(long first, long last, long size, long timestamp) {
    if (enter(first, last)) {
      if (!metRecords) {
        firstRecord = OptionalLong.of(next);
      }
      meet(timestamp);
      pass(first, last, size);
    }
  }

  /** A batch in which some offsets, or all, may hold no record for the job. */
  void mixed(long first, long last, long size, long timestamp, boolean certainlyHasGaps) {
    if (enter(first, last)) {
      // The gaps of a batch that began earlier may all lie before this walk.
      gap |= certainlyHasGaps && first >= from;
      unsure = true;
      meet(timestamp);
      pass(first, last, size);
    }
  }

  /** A marker, or a batch that compaction has emptied. */
  void empty(long first, long last, long size) {
    if (enter(first, last)) {
      gap = true;
      transactional |= last + 1 >= end;
      pass(first, last, size);
    }
  }

  /** No record lies between the last one seen and this offset. */
  void skipTo(long offset) {
    if (offset > next && !reachedEnd()) {
      gap = true;
      transactional |= offset >= end;
      next = Math.min(offset, end);
    }
  }

  /** A marker is in the log, or will come. */
  void transaction() {
    gap = true;
    transactional = true;
  }

  /** What this walk shows together with another of the log's last offset. */
  LogSample with(OffsetWalk last) {
    return new LogSample(
        gaps(last),
        transactional || last.transactional,
        !metRecords && reachedEnd() ? OptionalLong.of(end) : firstRecord,
        firstTimestamp,
        bytesToEnd());
  }

  private Gaps gaps(OffsetWalk last) {
    if (gap || (last.gap && last.from >= from)) {
      return Gaps.FOUND;
    }
    if (unsure) {
      return Gaps.UNKNOWN;
    }
    if (reachedEnd()) {
      return Gaps.NONE;
    }
    return metRecords && last.reachedEnd() && !last.unsure ? Gaps.NONE_SEEN : Gaps.UNKNOWN;
  }

  private OptionalLong bytesToEnd() {
    if (reachedEnd()) {
      return OptionalLong.of(bytes);
    }
    return metRecords
        ? OptionalLong.of(bytes + (long) ((double) bytes / offsetsWeighed * (end - next)))
        : OptionalLong.empty();
  }

  /** Whether the batch has offsets that are still to be walked. */
  private boolean enter(long first, long last) {
    skipTo(first);
    return last >= next && !reachedEnd();
  }

  private void meet(long timestamp) {
    if (!metRecords && timestamp >= 0) {
      firstTimestamp = OptionalLong.of(timestamp);
    }
    metRecords = true;
  }

  private void pass(long first, long last, long size) {
    long offsets = last + 1 - next;
    bytes += (long) ((double) size * offsets / (last + 1 - first));
    offsetsWeighed += offsets;
    next = last + 1;
  }
}
