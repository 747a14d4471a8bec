package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Counts records in an array with a slot for each partition that it listed. It commits after each
 * poll, or leaves that to auto-commit, which also commits when the consumer is closed.
 */
public final class ArrayStateJob {
  private ArrayStateJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    boolean autoCommit = Boolean.parseBoolean(arguments.get("kafka.enable.auto.commit", ""));
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    try {
      List<TopicPartition> partitions = Listing.of(arguments, consumer);
      long[] counts = new long[partitions.size()];
      consumer.assign(partitions);
      while (true) {
        ConsumerRecords<String, byte[]> records =
            consumer.poll(Duration.ofMillis(arguments.batchMillis()));
        for (ConsumerRecord<String, byte[]> record : records) {
          counts[record.partition()]++;
          Output.processed(record);
        }
        if (!autoCommit && !records.isEmpty()) {
          consumer.commitSync();
        }
        Output.batchDone(records.count());
      }
    } finally {
      consumer.close();
    }
  }
}
