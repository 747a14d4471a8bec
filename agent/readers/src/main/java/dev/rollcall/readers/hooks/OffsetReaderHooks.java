package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.query.UnbatchedQueries;
import java.util.Arrays;
import java.util.List;

/** Structured Streaming's {@code KafkaOffsetReader}, and its two successors from 3.1. */
final class OffsetReaderHooks {
  private OffsetReaderHooks() {}

  static List<Hook> of(UnbatchedQueries queries) {
    return hooks(queries, "fetchTopicPartitions()");
  }

  static List<Hook> ofSuccessor(UnbatchedQueries queries) {
    return hooks(queries, "fetchPartitionOffsets(.*)");
  }

  private static List<Hook> hooks(UnbatchedQueries queries, String ofBatchQuery) {
    return Arrays.asList(
        Hook.before("fetchLatestOffsets(.*)", queries::askedForEnds),
        Hook.before(ofBatchQuery, queries::askedForRanges).ifPresent(),
        Hook.before("close()", queries::closed));
  }
}
