package com.example.jobs.habits;

import com.example.consumer.Arguments;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** Where a job gets its partitions from. */
final class Listing {
  private Listing() {}

  /** The fixed {@code partitions}, and all that the cluster lists for {@code topics}. */
  static List<TopicPartition> of(Arguments arguments, KafkaConsumer<?, ?> consumer) {
    List<TopicPartition> partitions = arguments.partitions("partitions");
    for (String topic : arguments.list("topics")) {
      for (PartitionInfo info : consumer.partitionsFor(topic)) {
        partitions.add(new TopicPartition(topic, info.partition()));
      }
    }
    return partitions;
  }
}
