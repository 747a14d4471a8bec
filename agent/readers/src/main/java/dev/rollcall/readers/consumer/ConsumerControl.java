package dev.rollcall.readers.consumer;

import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the adapter's logic may do with a job's consumer. Only one call waits for the network. */
public interface ConsumerControl {
  ReaderHandle open(ReaderType readerType, @Nullable Pattern pattern);

  Origin origin();

  KafkaSettings kafka();

  Fetcher fetcher();

  /** Changes the assignment. What stays assigned keeps its position. */
  void reassign(Collection<Partition> more, Collection<Partition> fewer);

  void seek(Partition partition, long offset);

  void seekToBeginning(Partition partition);

  void pause(Collection<Partition> partitions);

  void resume(Collection<Partition> partitions);

  /** The positions that are known. */
  Map<Partition, Long> positions(Collection<Partition> partitions);

  /** How many partitions the consumer itself knows its topics to have. */
  Map<String, Integer> topicSizes();

  /** The partitions that the job has passed to {@code offsetsForTimes}. The caller may clear it. */
  Set<Partition> askedByTime();

  /** Of the job's thread that is calling. */
  long threadId();

  void setFetchSize(int bytes);

  boolean isPaused(Partition partition);

  /**
   * Whether a poll that throws may have passed records of other partitions, as before client 0.11.
   */
  boolean dropsRecordsOnFailure();

  /** From 0.11, a client keeps an answer that it has refused, and would throw at it for ever. */
  void dropFetched(Set<Partition> partitions);

  /** Has the client find its position now, and waits as its next poll would. */
  void lookUpPosition(Partition partition);
}
