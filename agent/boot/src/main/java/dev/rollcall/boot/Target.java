package dev.rollcall.boot;

import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The classes that get hooks, by how their names end, so that relocated copies match too. */
@RequiredArgsConstructor
public enum Target {
  KAFKA_CONSUMER("/clients/consumer/KafkaConsumer"),

  SHARE_CONSUMER("/clients/consumer/KafkaShareConsumer"),
  SUBSCRIPTION_STATE("/clients/consumer/internals/SubscriptionState"),
  KAFKA_PRODUCER("/clients/producer/KafkaProducer"),

  DIRECT_STREAM_08("/streaming/kafka/DirectKafkaInputDStream"),
  DIRECT_STREAM_010("/streaming/kafka010/DirectKafkaInputDStream"),
  CHECKPOINT_DATA("$DirectKafkaInputDStreamCheckpointData"),
  KAFKA_UTILS_08("/spark/streaming/kafka/KafkaUtils$"),
  KAFKA_UTILS_010("/spark/streaming/kafka010/KafkaUtils$"),
  FLINK_CONSUMER("/flink/streaming/connectors/kafka/FlinkKafkaConsumerBase"),
  FLINK_ENUMERATOR("/flink/connector/kafka/source/enumerator/KafkaSourceEnumerator"),
  SIMPLE_CONSUMER("kafka/consumer/SimpleConsumer"),
  HIGH_LEVEL_CONSUMER("kafka/consumer/ZookeeperConsumerConnector"),
  JOB_SCHEDULER("/spark/streaming/scheduler/JobScheduler"),
  OUTPUT_JOB("/spark/streaming/scheduler/Job"),
  INPUT_INFO_TRACKER("/spark/streaming/scheduler/InputInfoTracker"),
  QUERY_SOURCE("/sql/kafka010/KafkaSource"),
  QUERY_READER("/sql/kafka010/KafkaMicroBatchReader"),
  QUERY_STREAM("/sql/kafka010/KafkaMicroBatchStream"),
  OFFSET_READER("/sql/kafka010/KafkaOffsetReader"),
  OFFSET_READER_ADMIN("/sql/kafka010/KafkaOffsetReaderAdmin"),
  OFFSET_READER_CONSUMER("/sql/kafka010/KafkaOffsetReaderConsumer");

  private static final Target[] ALL = values();

  private final String suffix;

  static @Nullable Target named(String internalName) {
    for (Target target : ALL) {
      if (internalName.endsWith(target.suffix)) {
        return target;
      }
    }
    return null;
  }
}
