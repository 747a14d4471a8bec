package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Looks up one record {@code times} times, in each of the {@code partitions} in turn, and ends. The
 * offset is 0 in the first round, 1 in the next, and so on.
 */
public final class LookUpLoopJob {
  private LookUpLoopJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    List<TopicPartition> partitions = arguments.partitions("partitions");
    int times = Integer.parseInt(arguments.get("times", ""));
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      for (int turn = 0; turn < times; turn++) {
        ConsumerRecord<String, byte[]> found = lookUp(consumer, partitions, turn);
        System.out.println("Processed " + found.key() + " (" + found.value().length + " bytes)");
      }
    }
  }

  /** One turn of the loop: assign, seek, and poll until there is a record. */
  public static ConsumerRecord<String, byte[]> lookUp(
      KafkaConsumer<String, byte[]> consumer, List<TopicPartition> partitions, int turn) {
    TopicPartition partition = partitions.get(turn % partitions.size());
    AnyClient.assign(consumer, Collections.singletonList(partition));
    consumer.seek(partition, turn / partitions.size());
    ConsumerRecords<String, byte[]> records;
    do {
      records = AnyClient.poll(consumer, 100);
    } while (records.isEmpty());
    return records.iterator().next();
  }
}
