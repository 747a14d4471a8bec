package dev.rollcall.core.lag;

import dev.rollcall.model.LogSample;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import lombok.RequiredArgsConstructor;

/** When the records were written that one reader has lost of one topic in this run. */
@RequiredArgsConstructor
final class LostWindow {
  private static final long NOT_KNOWN = -1;

  private final IntFunction<PartitionTimes> times;

  /** By partition. A deleted record cannot be looked at, so only an earlier look tells. */
  private final Map<Integer, Long> since = new HashMap<>();

  /** The first offset after each partition's loss, until a record from there on has been seen. */
  final Map<Integer, Long> undated = new HashMap<>();

  private final Map<Integer, Long> ends = new HashMap<>();
  private long until = NOT_KNOWN;
  private boolean noTimestamps;

  void add(int number, OffsetRange range) {
    Long written = times.apply(number).writtenSince(range.from());
    since.putIfAbsent(number, written == null ? NOT_KNOWN : written);
    if (range.until() > ends.getOrDefault(number, 0L)) {
      ends.put(number, range.until());
      undated.put(number, range.until());
    }
  }

  void writeTo(LagSnapshot lag) {
    undated.entrySet().removeIf(each -> date(each.getKey(), each.getValue()));
    boolean known = undated.isEmpty() && until != NOT_KNOWN && !noTimestamps;
    long from = since.values().stream().mapToLong(time -> time).min().orElse(NOT_KNOWN);
    lag.lostFrom = known && from != NOT_KNOWN && from <= until ? (Long) from : null;
    lag.lostUntil = known ? (Long) until : null;
    if (noTimestamps && lag.unknownBecause == null && lag.oldestUnreadAt == null) {
      lag.unknownBecause = LagRules.NO_TIMESTAMPS;
    }
  }

  private boolean date(int number, long offset) {
    LogSample survivor = times.apply(number).seenFrom(offset);
    if (survivor != null) {
      noTimestamps |= LagRules.lacksTimestamp(survivor);
      until = Math.max(until, survivor.firstTimestamp().orElse(NOT_KNOWN));
    }
    return survivor != null;
  }
}
