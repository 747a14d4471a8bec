package com.example.consumer;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Reads a fixed list of partitions and commits to its group after each poll.
 *
 * <p>Arguments: {@code partitions=orders:0,orders:1 kafka.bootstrap.servers=host:port
 * kafka.group.id=name}, and optionally {@code batch=millis} and more {@code kafka.} settings.
 */
public final class PlainConsumer {
  private PlainConsumer() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      AnyClient.assign(consumer, arguments.partitions("partitions"));
      while (true) {
        processBatch(consumer, arguments.batchMillis());
      }
    }
  }

  /** One turn of the loop: poll, print, commit. */
  public static void processBatch(KafkaConsumer<String, byte[]> consumer, long millis) {
    ConsumerRecords<String, byte[]> records = AnyClient.poll(consumer, millis);
    for (ConsumerRecord<String, byte[]> record : records) {
      System.out.println("Processed " + record.key() + " (" + record.value().length + " bytes)");
    }
    if (records.count() > 0) {
      consumer.commitSync();
    }
    System.out.println("Batch of " + records.count() + " records done");
  }
}
