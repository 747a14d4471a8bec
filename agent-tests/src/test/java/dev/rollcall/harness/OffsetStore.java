package dev.rollcall.harness;

import java.util.Map;
import java.util.stream.IntStream;

/** The place where a sample keeps its offsets, as its operator sees it. */
public interface OffsetStore {
  /** The job's {@code offsets} argument. */
  String location();

  void put(Topic topic, int partition, long offset);

  /** By partition. */
  Map<Integer, Long> offsets(Topic topic);

  /** Stores offset 0 for these partitions, as a job leaves it that ran while they were empty. */
  default OffsetStore seed(Topic topic, int... partitions) {
    IntStream.of(partitions).forEach(partition -> put(topic, partition, 0));
    return this;
  }
}
