package dev.rollcall.spark;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.watch.StreamWatch;
import java.util.HashMap;
import java.util.Map;

/** One direct stream's share of a batch. */
final class BatchPart {
  private final StreamWatch watch;
  private final Object[] offsetRanges;
  private final Map<Partition, Long> backlogEnds;

  /** The backlog's ends are where the paced partitions ended when the batch was made. */
  BatchPart(StreamWatch watch, Object[] offsetRanges, Map<Partition, Long> backlogEnds) {
    this.watch = watch;
    this.offsetRanges = offsetRanges;
    this.backlogEnds = backlogEnds;
  }

  /** It is safe to record if no batch has failed so far and every output has seen this one. */
  void succeeded(boolean safeToRecord) {
    boolean records = safeToRecord && watch.topics().tracksOffsets();
    if (!records && backlogEnds.isEmpty()) {
      return;
    }
    Map<Partition, Long> until = offsets("untilOffset");
    if (records) {
      watch.topics().processed(until);
    }
    Map<Partition, Long> reached = new HashMap<>(backlogEnds);
    reached.entrySet().removeIf(end -> until.getOrDefault(end.getKey(), -1L) < end.getValue());
    if (!reached.isEmpty()) {
      watch.caughtUp(reached);
    }
  }

  void failed(long deadline) {
    watch.failed(offsets("fromOffset"), deadline);
  }

  private Map<Partition, Long> offsets(String which) {
    Map<Partition, Long> offsets = new HashMap<>();
    for (Object range : offsetRanges) {
      offsets.put(TopicPartitions.read(range), (Long) Reflect.call(range, which));
    }
    return offsets;
  }
}
