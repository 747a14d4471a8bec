package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Before each poll, pauses whatever in {@code assignment()} it has no use for. */
public final class PausingJob {
  private PausingJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      List<TopicPartition> wanted = Listing.of(arguments, consumer);
      consumer.assign(wanted);
      while (true) {
        Set<TopicPartition> unwanted = new HashSet<>(consumer.assignment());
        wanted.forEach(unwanted::remove);
        consumer.pause(unwanted);
        consumer.resume(wanted);
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
