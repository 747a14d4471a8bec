package dev.rollcall.model;

import java.util.OptionalLong;
import lombok.RequiredArgsConstructor;
import lombok.ToString;

/** What a bounded look shows of a partition, from some offset to its end. Unknown is empty. */
@RequiredArgsConstructor
@ToString
public final class LogSample {
  public static final LogSample UNKNOWN =
      new LogSample(
          Gaps.UNKNOWN, false, OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty());

  /** Whether some offsets hold no record for a consumer. */
  public enum Gaps {
    FOUND,
    /** Every offset was seen, and holds a record. */
    NONE,
    /** The first stretch and the last offset hold records. What lies between was not seen. */
    NONE_SEEN,
    UNKNOWN
  }

  private final Gaps gaps;
  private final boolean transactional;
  private final OptionalLong firstRecord;
  private final OptionalLong firstTimestamp;
  private final OptionalLong bytes;

  public Gaps gaps() {
    return gaps;
  }

  /**
   * Whether a transaction was seen, or the log's last offset holds no record. That offset counts
   * even if it lies before the one asked for, since it shows how the partition is written.
   */
  public boolean transactional() {
    return transactional;
  }

  /** The first offset that holds a record, or the log's end if none does. */
  public OptionalLong firstRecord() {
    return firstRecord;
  }

  /** The timestamp of that record or of its batch, by the producer's clock or the broker's. */
  public OptionalLong firstTimestamp() {
    return firstTimestamp;
  }

  /**
   * The bytes up to the log's end. What was not seen is taken to be like the part that was, and on
   * a secured listener they are counted before compression.
   */
  public OptionalLong bytes() {
    return bytes;
  }
}
