package dev.rollcall.kafka;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** One bounded look at the first stretch and the last offset of some partitions. */
final class LogProbe {
  static final int MAX_PARTITIONS = 1024;

  /** The size of a stock producer's batch. */
  private static final int LEAST_BYTES_EACH = 16 << 10;

  private static final int MAX_BYTES_EACH = 1 << 20;
  private static final int BYTES_TO_SHARE = MAX_PARTITIONS * LEAST_BYTES_EACH;

  /** Brokers send a first batch whole, so a pass may need more than its shares. */
  static final long MAX_BYTES_IN_A_PASS = 2L * BYTES_TO_SHARE;

  /** One way to see a log's offsets. */
  interface Walker {
    /** Takes the walks as far as time and {@link #MAX_BYTES_IN_A_PASS} allow. */
    void walk(Map<Partition, OffsetWalk> walks, int bytesEach, Deadline stop) throws IOException;
  }

  private LogProbe() {}

  /** The least that shows each first record's time. It says nothing reliable of gaps. */
  static Map<Partition, LogSample> firstRecords(
      Walker walker, Map<Partition, Long> from, Map<Partition, Bounds> bounds, Deadline stop)
      throws IOException {
    Map<Partition, OffsetWalk> heads = heads(from, bounds, LEAST_BYTES_EACH);
    walker.walk(heads, LEAST_BYTES_EACH, stop);
    Map<Partition, LogSample> samples = new HashMap<>();
    heads.forEach((partition, head) -> samples.put(partition, head.with(head)));
    return samples;
  }

  private static Map<Partition, OffsetWalk> heads(
      Map<Partition, Long> from, Map<Partition, Bounds> bounds, int bytesEach) {
    Map<Partition, OffsetWalk> heads = new HashMap<>();
    for (Map.Entry<Partition, Long> asked : new TreeMap<>(from).entrySet()) {
      Bounds log = bounds.get(asked.getKey());
      if (log != null && asked.getValue() <= log.end() && heads.size() < MAX_PARTITIONS) {
        long start = Math.max(asked.getValue(), log.start());
        heads.put(asked.getKey(), new OffsetWalk(start, log.end(), bytesEach));
      }
    }
    return heads;
  }

  static Map<Partition, LogSample> run(
      Walker walker, Map<Partition, Long> from, Map<Partition, Bounds> bounds, Deadline stop)
      throws IOException {
    int each = Math.max(LEAST_BYTES_EACH, BYTES_TO_SHARE / Math.max(1, from.size()));
    each = Math.min(each, MAX_BYTES_EACH);
    Map<Partition, OffsetWalk> heads = heads(from, bounds, each);
    Map<Partition, Long> lasts = new HashMap<>();
    heads.forEach((partition, head) -> lasts.put(partition, head.end() - 1));
    Map<Partition, OffsetWalk> tails = heads(lasts, bounds, LEAST_BYTES_EACH);
    // The tails come first: they cost least, and a transactional log usually ends in a marker.
    walker.walk(tails, LEAST_BYTES_EACH, stop.share(2));
    walker.walk(heads, each, stop);
    Map<Partition, LogSample> samples = new HashMap<>();
    heads.forEach(
        (partition, head) ->
            samples.put(partition, head.with(tails.getOrDefault(partition, head))));
    return samples;
  }
}
