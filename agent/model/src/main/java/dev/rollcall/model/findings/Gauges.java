package dev.rollcall.model.findings;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A stream's numbers at its last check, summed over its topics. */
public final class Gauges {
  /** The value of a gauge that is not known. */
  public static final long UNKNOWN = -1;

  /** What is measured. */
  public enum Gauge {
    PARTITIONS_KNOWN,
    PARTITIONS_READ,
    PARTITIONS_ADDED,
    PARTITIONS_UNREAD,
    /** Offsets waiting in partitions that are unread, or added and not yet caught up. */
    BACKLOG,
    /** Offsets that were deleted before the job read them. */
    EXPIRED,
    /** Offsets that the job has gone past, and that are still in the log. */
    SKIPPED,
    /** Offsets that were processed more than once. */
    REPEATED,
    /** Offsets that a replay has yet to read, and those that it has read. */
    REPLAY_REMAINING,
    REPLAYED,
    FETCH_SIZE,
    /** The largest of the topics' limits. */
    FETCH_LIMIT,
    /** Offsets that wait, in all partitions that the stream reads or should read. */
    LAG_RECORDS,
    /** The age of the oldest of them. */
    LAG_SECONDS,
    EXPIRY_SECONDS,
    CATCH_UP_SECONDS,
    /** When the expired records were written, in seconds since 1970. */
    LOST_FROM,
    LOST_UNTIL,
    /** When the cluster last answered a whole check, in milliseconds since 1970. */
    LAST_GOOD_CHECK
  }

  private final Map<Gauge, Long> values = new ConcurrentHashMap<>();

  public long get(Gauge gauge) {
    return values.getOrDefault(gauge, UNKNOWN);
  }

  public void set(Gauge gauge, long value) {
    values.put(gauge, value);
  }
}
