package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Lists the partitions of {@code topics} at its start, and never again. */
public final class ListsOnceJob {
  private ListsOnceJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      consumer.assign(Listing.of(arguments, consumer));
      while (true) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
