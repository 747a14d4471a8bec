package dev.rollcall.readers.spark.query;

import dev.rollcall.core.partitions.CatchUpLimiter;
import dev.rollcall.model.Partition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Spreads a query's backlogs over its batches, which need not come at an interval. */
final class QueryCatchUpLimiter {
  private static final long SECOND = 1_000;

  /**
   * Where each backlog's log was last seen to end. A job's own limit may hide that from a batch.
   */
  final Map<Partition, Long> logEnds = new HashMap<>();

  private final CatchUpLimiter pace = new CatchUpLimiter();
  private long lastAt = Long.MIN_VALUE / 2;

  /** Those that were read up to their log's end, given where the next batch begins. */
  Set<Partition> reached(Map<Partition, Long> starts) {
    Set<Partition> reached = new HashSet<>(logEnds.keySet());
    reached.removeIf(
        partition -> starts.getOrDefault(partition, -1L) < logEnds.getOrDefault(partition, 0L));
    return reached;
  }

  void keepOnly(Set<Partition> behind) {
    logEnds.keySet().retainAll(behind);
    pace.keepOnly(behind);
  }

  /**
   * Lowers the ends of the backlogs. A rate of 0 is no limit. A slow batch earns the next one no
   * more than an interval's worth, or the batches would grow without bound.
   */
  void limit(
      Map<Partition, Long> starts, Map<Partition, Long> ends, long rate, long interval, long now) {
    long millis = Math.min(now - lastAt, Math.max(interval, SECOND));
    lastAt = now;
    for (Map.Entry<Partition, Long> log : logEnds.entrySet()) {
      Long start = starts.get(log.getKey());
      Long end = ends.get(log.getKey());
      if (start != null && end != null) {
        log.setValue(Math.max(log.getValue(), end));
        long limit = pace.limit(log.getKey(), start, log.getValue(), rate, millis);
        ends.put(log.getKey(), Math.min(end, limit));
      }
    }
  }
}
