package com.example.kafka.connect;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Reads the fixed {@code partitions}. It has nothing to do with Kafka Connect. */
public final class OrdersReader {
  private OrdersReader() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      consumer.assign(arguments.partitions("partitions"));
      while (true) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
