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
 * Takes {@code records(partition)} for the partitions that it listed, and commits its positions.
 */
public final class OwnListJob {
  private OwnListJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      List<TopicPartition> partitions = Listing.of(arguments, consumer);
      consumer.assign(partitions);
      while (true) {
        ConsumerRecords<String, byte[]> records =
            consumer.poll(Duration.ofMillis(arguments.batchMillis()));
        int taken = 0;
        for (TopicPartition partition : partitions) {
          List<ConsumerRecord<String, byte[]>> ofPartition = records.records(partition);
          ofPartition.forEach(Output::processed);
          taken += ofPartition.size();
        }
        consumer.commitSync();
        Output.batchDone(taken);
      }
    }
  }
}
