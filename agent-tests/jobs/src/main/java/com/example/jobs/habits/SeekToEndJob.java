package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Subscribes, polls until it has partitions, and then seeks to their ends, the highest first. */
public final class SeekToEndJob {
  private SeekToEndJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      consumer.subscribe(arguments.list("topics"));
      while (consumer.assignment().isEmpty()) {
        consumer.poll(Duration.ofSeconds(2));
      }
      List<TopicPartition> all = new ArrayList<>(consumer.assignment());
      all.sort(Comparator.comparingInt(TopicPartition::partition).reversed());
      consumer.seekToEnd(all);
      while (true) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
