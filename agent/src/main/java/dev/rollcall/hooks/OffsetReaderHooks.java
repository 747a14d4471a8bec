package dev.rollcall.hooks;

import dev.rollcall.spark.StructuredQueries;
import java.util.Arrays;
import java.util.List;

/**
 * Structured Streaming's {@code KafkaOffsetReader}, and the two classes that replaced it in 3.1.
 */
final class OffsetReaderHooks {
  private OffsetReaderHooks() {}

  static List<Hook> of(StructuredQueries queries) {
    return Arrays.asList(
        Hook.before(
            "fetchLatestOffsets(.*)",
            Hook.NO_ARGUMENT,
            (reader, none, n) -> queries.triggered(reader)),
        Hook.before("close()", Hook.NO_ARGUMENT, (reader, none, n) -> queries.closed(reader)));
  }
}
