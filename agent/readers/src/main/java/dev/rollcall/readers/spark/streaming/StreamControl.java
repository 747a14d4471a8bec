package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import java.util.Map;

/** What the adapter's logic may do with a direct stream, on the thread that makes its batches. */
public interface StreamControl {
  KafkaSettings kafka();

  Fetcher fetcher();

  /** How many partitions {@link #offsets} has. It is cheap. */
  int size();

  /** Where the next batch begins. Empty until the stream has started. */
  Map<Partition, Long> offsets();

  /** Where the job asked to start, for a stream that also takes partitions without an offset. */
  Map<Partition, Long> givenOffsets();

  void move(Map<Partition, AssignmentChange> moves);

  /** Changes nothing but {@link #offsets}. */
  void beginNextBatchAt(Partition partition, long offset);

  void setForExecutors(String name, long value);
}
