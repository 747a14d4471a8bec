package dev.rollcall.kafka;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import lombok.RequiredArgsConstructor;

/** Goes from offsets to the times of their records, and back, in some partitions. */
@RequiredArgsConstructor
final class Timestamps {
  /** Markers may lie between an offset and the last record before it. */
  private static final int FURTHEST_BACK = 64;

  private final ConsumerWalker consumer;
  private final Map<Partition, Bounds> bounds;

  /** Leaves out the partitions whose batches may be too large to load. */
  private final UnaryOperator<Map<Partition, Long>> affordable;

  private final Deadline deadline;

  /** The time of the last record before each offset, where that shows. */
  Map<Partition, Long> before(Map<Partition, Long> offsets) throws IOException {
    Map<Partition, Long> times = new HashMap<>();
    Map<Partition, Long> open = new HashMap<>(offsets);
    for (int back = 1; back <= FURTHEST_BACK && !open.isEmpty(); back *= 2) {
      Map<Partition, Long> from = new HashMap<>();
      for (Map.Entry<Partition, Long> each : open.entrySet()) {
        from.put(each.getKey(), each.getValue() - back);
      }
      firstRecords(from)
          .forEach(
              (partition, first) -> {
                if (first.firstRecord().orElse(Long.MAX_VALUE)
                    < offsets.getOrDefault(partition, 0L)) {
                  first.firstTimestamp().ifPresent(time -> times.put(partition, time));
                  open.remove(partition);
                }
              });
    }
    return times;
  }

  /** See {@link Cluster#offsetsAt}. */
  Map<Partition, Long> offsetsAt(long time) throws IOException {
    Map<Partition, Long> starts = new HashMap<>();
    Map<Partition, Long> ends = new HashMap<>();
    bounds.forEach((partition, log) -> starts.put(partition, log.start()));
    bounds.forEach((partition, log) -> ends.put(partition, log.end()));
    Map<Partition, Long> found = new HashMap<>();
    Set<Partition> earlier = new HashSet<>();
    firstRecords(starts)
        .forEach(
            (partition, first) -> {
              if (first.firstTimestamp().isPresent() && first.firstTimestamp().getAsLong() < time) {
                earlier.add(partition);
              } else if (first.firstRecord().isPresent()
                  && (first.firstTimestamp().isPresent()
                      || first.firstRecord().getAsLong() >= ends.getOrDefault(partition, 0L))) {
                found.put(partition, starts.getOrDefault(partition, 0L));
              }
            });
    ends.keySet().retainAll(earlier);
    Map<Partition, Long> indexed =
        earlier.isEmpty() ? ends : consumer.offsetsForTime(earlier, time, deadline);
    if (indexed != null) {
      found.putAll(ends);
      found.putAll(indexed);
    } else {
      // Broker 0.10.0 has timestamps, but no index of them.
      before(ends)
          .forEach(
              (partition, last) -> {
                if (last < time) {
                  found.put(partition, ends.getOrDefault(partition, 0L));
                }
              });
    }
    return found;
  }

  private Map<Partition, LogSample> firstRecords(Map<Partition, Long> from) throws IOException {
    return LogProbe.firstRecords(consumer, affordable.apply(from), bounds, deadline);
  }
}
