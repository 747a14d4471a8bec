package dev.rollcall.core.step;

import dev.rollcall.model.Bounds;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** Where an added partition starts. */
@Getter
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@ToString
public final class StartOffset {
  /** Where the offset comes from, in the words of a finding. */
  @RequiredArgsConstructor
  public enum Source {
    COMMIT("from the group's commit"),
    LEDGER("from where the ledger left off"),
    TIME("from the first record that is due by its timestamp"),
    LOG_END("from the end"),
    LOG_START("from the start");

    @Getter private final String phrase;
  }

  private final Source source;
  private final long offset;

  /** The offset that would have missed nothing. */
  private final long wanted;

  private final Bounds bounds;

  /** The first offset that exists and that the log can serve. It is never outside the log. */
  public static StartOffset choose(
      Bounds bounds, @Nullable Long commit, @Nullable Long fromLedger, boolean atEnd) {
    if (commit != null && commit <= bounds.end()) {
      return resume(Source.COMMIT, commit, bounds);
    }
    if (fromLedger != null && fromLedger <= bounds.end()) {
      return resume(Source.LEDGER, fromLedger, bounds);
    }
    return atEnd
        ? new StartOffset(Source.LOG_END, bounds.end(), 0, bounds)
        : resume(Source.LOG_START, 0, bounds);
  }

  /** An offset that was found by its record's time. */
  public static StartOffset byTime(Bounds bounds, long offset, boolean atEnd) {
    if (atEnd) {
      return new StartOffset(Source.LOG_END, bounds.end(), offset, bounds);
    }
    return resume(offset == 0 ? Source.LOG_START : Source.TIME, offset, bounds);
  }

  /** The log's start, for a reader whose offset has expired. */
  public static StartOffset afterExpiry(Bounds bounds, long expiredOffset) {
    return new StartOffset(Source.LOG_START, bounds.start(), expiredOffset, bounds);
  }

  /** Right after what was processed, for a reader that takes a partition over. */
  public static StartOffset afterProcessed(long offset) {
    return new StartOffset(Source.LEDGER, offset, offset, new Bounds(offset, offset));
  }

  private static StartOffset resume(Source source, long offset, Bounds bounds) {
    return offset < bounds.start()
        ? afterExpiry(bounds, offset)
        : new StartOffset(source, offset, offset, bounds);
  }

  public long waiting() {
    return bounds.waitingFrom(offset);
  }

  /** Offsets that are in the log and that this start leaves behind. */
  public long skipped() {
    return source == Source.LOG_END ? bounds.waitingFrom(wanted) : 0;
  }
}
