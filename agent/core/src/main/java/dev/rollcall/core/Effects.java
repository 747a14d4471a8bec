package dev.rollcall.core;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import java.util.Map;
import java.util.Set;

/**
 * What the core asks for. Each call only notes a request; an answer comes as a later event. A check
 * of stored offsets never needs those that have a default.
 */
public interface Effects {
  /** Answered by {@link Core#answered}, and then by {@link Core#limitsAnswered}. */
  void askCluster(LookupRequest request);

  /** Answered by {@link Core#boundsAnswered}. */
  default void askBounds(Object connection, Set<Partition> partitions) {}

  /** Answered by {@link ReaderState#largeRecordsFound}. */
  default void findLargeRecords(
      ReaderSpec reader, Map<Partition, Long> from, long fetchSize, boolean scans) {}

  /** Answered by {@link ReaderState#logsSampled}. */
  default void sampleLogs(ReaderSpec reader, String topic, Map<Partition, Long> from) {}

  /** Answered by {@link ReaderState#foundByTime}. */
  default void findByTime(ReaderSpec reader, TimeSearch search) {}

  /** Answered by {@link ReaderState#ledgerAnswered}. */
  default void loadEntry(ReaderSpec reader, String place, String job, String topic) {}

  /** Answered by {@link ReaderState#ledgerWritten}. */
  default void saveEntry(ReaderSpec reader, String topic, LedgerEntry entry) {}

  default void releaseEntry(ReaderSpec reader, String topic) {}

  /** A random number from 0 up to 1. */
  default double chance() {
    return 0;
  }

  /** Replaces all that was published for this reader, its plan included. */
  void publish(ReaderSpec reader, ReaderStatus status);
}
