package dev.rollcall.boot;

import org.jspecify.annotations.Nullable;

/** The classes that get hooks, by how their names end, so that relocated copies match too. */
public enum Target {
  KAFKA_CONSUMER("/clients/consumer/KafkaConsumer"),
  RECORD_TOO_LARGE("/common/errors/RecordTooLargeException"),
  DIRECT_STREAM_08("/streaming/kafka/DirectKafkaInputDStream"),
  DIRECT_STREAM_010("/streaming/kafka010/DirectKafkaInputDStream"),
  JOB_SCHEDULER("/spark/streaming/scheduler/JobScheduler"),
  OUTPUT_JOB("/spark/streaming/scheduler/Job"),
  INPUT_INFO_TRACKER("/spark/streaming/scheduler/InputInfoTracker"),
  OFFSET_READER("/sql/kafka010/KafkaOffsetReader"),
  OFFSET_READER_ADMIN("/sql/kafka010/KafkaOffsetReaderAdmin"),
  OFFSET_READER_CONSUMER("/sql/kafka010/KafkaOffsetReaderConsumer");

  private static final Target[] ALL = values();

  private final String suffix;

  Target(String suffix) {
    this.suffix = suffix;
  }

  static @Nullable Target named(String internalName) {
    for (Target target : ALL) {
      if (internalName.endsWith(target.suffix)) {
        return target;
      }
    }
    return null;
  }
}
