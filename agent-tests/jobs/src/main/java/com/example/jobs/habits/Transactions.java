package com.example.jobs.habits;

import com.example.consumer.Arguments;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Commits through a producer, as a job does that writes to Kafka exactly once. */
final class Transactions {
  private Transactions() {}

  /** Commits the positions of all of {@code assignment()}. */
  static void commit(Arguments arguments, Consumer<?, ?> consumer) {
    Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
    consumer
        .assignment()
        .forEach(each -> positions.put(each, new OffsetAndMetadata(consumer.position(each))));
    Map<String, Object> settings = new HashMap<>(arguments.kafka());
    settings.put("transactional.id", UUID.randomUUID().toString());
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.sendOffsetsToTransaction(positions, consumer.groupMetadata());
      producer.commitTransaction();
    }
  }
}
