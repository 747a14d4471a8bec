package dev.rollcall.readers.spark.query;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the agent changes in the offsets of a query's batches. Spark stores each batch's ends, and
 * starts the next batch there. So only a start that the checkpoint lacks has to be kept here.
 */
final class QueryOffsets {
  /** The partitions that the query reads beyond its own list. */
  final Set<Partition> added = new TreeSet<>();

  private final Map<Partition, Long> movedStarts = new HashMap<>();

  void move(Partition partition, long offset) {
    movedStarts.put(partition, offset);
  }

  /** Where the next batch begins, given where Spark would begin it. */
  Map<Partition, Long> starts(Map<Partition, Long> sparks) {
    movedStarts.entrySet().removeIf(at -> sparks.getOrDefault(at.getKey(), -1L) >= at.getValue());
    Map<Partition, Long> starts = new HashMap<>(sparks);
    starts.putAll(movedStarts);
    return starts;
  }

  /**
   * Where it ends. An added partition that Spark did not find is read up to its stand-in, or else
   * stays put: one batch without it would lose its offset. It leaves only with its whole topic.
   */
  Map<Partition, Long> ends(
      Map<Partition, Long> starts, Map<Partition, Long> sparks, Map<Partition, Long> standIns) {
    Set<String> topics = new HashSet<>();
    sparks.keySet().forEach(partition -> topics.add(partition.topic()));
    Map<Partition, Long> ends = new HashMap<>(sparks);
    for (Partition partition : added) {
      Long start = starts.get(partition);
      if (start != null && topics.contains(partition.topic())) {
        ends.putIfAbsent(partition, Math.max(start, standIns.getOrDefault(partition, start)));
      }
    }
    ends.replaceAll((partition, end) -> Math.max(end, movedStarts.getOrDefault(partition, end)));
    return ends;
  }

  /** The starts to put into a batch whose ends are already in the checkpoint. */
  Map<Partition, Long> movedStarts(Map<Partition, Long> sparks, Map<Partition, Long> ends) {
    Map<Partition, Long> moved = new HashMap<>();
    movedStarts.forEach(
        (partition, start) -> {
          Long end = ends.get(partition);
          if (end != null && Math.min(start, end) > sparks.getOrDefault(partition, -1L)) {
            moved.put(partition, Math.min(start, end));
          }
        });
    return moved;
  }

  /** A partition without a start is new, and Spark expects it to begin at 0. */
  Map<Partition, OffsetRange> ranges(Map<Partition, Long> sparks, Map<Partition, Long> ends) {
    Map<Partition, Long> starts = new HashMap<>(sparks);
    starts.putAll(movedStarts(sparks, ends));
    Map<Partition, OffsetRange> ranges = new HashMap<>();
    ends.forEach(
        (partition, end) ->
            ranges.put(partition, new OffsetRange(starts.getOrDefault(partition, 0L), end)));
    return ranges;
  }
}
