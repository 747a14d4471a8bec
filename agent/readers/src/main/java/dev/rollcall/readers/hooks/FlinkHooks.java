package dev.rollcall.readers.hooks;

import dev.rollcall.readers.observed.FlinkSources;
import java.util.Arrays;
import java.util.List;

/** Flink's two Kafka sources. */
final class FlinkHooks {
  private FlinkHooks() {}

  /** {@code FlinkKafkaConsumerBase}, in a task manager. */
  static List<Hook> ofConsumer(FlinkSources sources) {
    return Arrays.asList(
        Hook.before("run(.*SourceContext)", sources::consumerRuns),
        Hook.before("close()", sources::closing));
  }

  /** {@code KafkaSourceEnumerator}, in the job manager. */
  static List<Hook> ofEnumerator(FlinkSources sources) {
    return Arrays.asList(
        Hook.before(
                "checkPartitionChanges(Set,Throwable)", 0, (e, all, n) -> sources.listed(e, all))
            .ifPresent(),
        Hook.before("handlePartitionSplitChanges(.*,Throwable)", sources::splitsMade),
        Hook.before("close()", sources::closing));
  }
}
