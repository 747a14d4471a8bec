package com.example.jobs.measured;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Readers of the first {@code count} partitions of a {@code topic}, from offset 0. */
final class Inputs {
  private Inputs() {}

  static long number(Arguments arguments, String name) {
    return Long.parseLong(arguments.get(name, ""));
  }

  static List<TopicPartition> partitions(Arguments arguments, String topic) {
    return IntStream.range(0, Math.toIntExact(number(arguments, "count")))
        .mapToObj(partition -> new TopicPartition(topic, partition))
        .collect(Collectors.toList());
  }

  static KafkaConsumer<String, byte[]> consumer(Arguments arguments) {
    return consumer(arguments, arguments.get("topics", ""));
  }

  static KafkaConsumer<String, byte[]> consumer(Arguments arguments, String topic) {
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    List<TopicPartition> partitions = partitions(arguments, topic);
    AnyClient.assign(consumer, partitions);
    partitions.forEach(partition -> consumer.seek(partition, 0));
    return consumer;
  }

  static int awaitRecords(KafkaConsumer<String, byte[]> consumer) {
    int records = 0;
    while (records == 0) {
      records = poll(consumer);
    }
    return records;
  }

  static int poll(KafkaConsumer<String, byte[]> consumer) {
    int taken = 0;
    for (ConsumerRecord<String, byte[]> record : AnyClient.poll(consumer, 100)) {
      taken += record.offset() >= 0 ? 1 : 0;
    }
    return taken;
  }
}
