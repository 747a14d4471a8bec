package com.example.jobs;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Plain consumers with the habits of old jobs. Each argument gives one consumer's partitions.
 *
 * <ul>
 *   <li>{@code dummyPoll}: throws its first poll away, and then seeks to 0
 *   <li>{@code seekFirst}: before it polls, seeks to 20 in partition 2, which it did not assign
 *   <li>{@code pauses}: pauses its partitions after one poll, and throws a few polls away
 *   <li>{@code reassigns}: pauses too, and reads on by assigning {@code thenAlso} beside its own
 *   <li>{@code leaves} and {@code stays}: siblings, of which the first closes once it has read 50
 * </ul>
 */
public final class HabitsJob {
  private static final Duration POLL = Duration.ofMillis(100);

  private HabitsJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    List<KafkaConsumer<String, byte[]>> readers = new ArrayList<>();
    readers.add(withDummyPoll(arguments));
    readers.add(seekingFirst(arguments));
    readers.add(afterAPause(arguments));
    readers.add(widenedWhilePaused(arguments));
    readers.add(outlivingItsSibling(arguments));
    while (true) {
      readers.forEach(reader -> PlainConsumer.processBatch(reader, POLL.toMillis()));
    }
  }

  private static KafkaConsumer<String, byte[]> withDummyPoll(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = assigned(arguments, "dummyPoll");
    System.out.println("Threw away " + consumer.poll(Duration.ofMinutes(1)).count());
    arguments.partitions("dummyPoll").forEach(partition -> consumer.seek(partition, 0));
    return consumer;
  }

  private static KafkaConsumer<String, byte[]> seekingFirst(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = assigned(arguments, "seekFirst");
    consumer.seek(new TopicPartition(arguments.partitions("seekFirst").get(0).topic(), 2), 20);
    return consumer;
  }

  private static KafkaConsumer<String, byte[]> afterAPause(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = assigned(arguments, "pauses");
    PlainConsumer.processBatch(consumer, 1);
    consumer.pause(arguments.partitions("pauses"));
    for (int i = 0; i < 10; i++) {
      System.out.println("Threw away " + consumer.poll(POLL).count() + " while paused");
    }
    consumer.resume(arguments.partitions("pauses"));
    return consumer;
  }

  private static KafkaConsumer<String, byte[]> widenedWhilePaused(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = assigned(arguments, "reassigns");
    PlainConsumer.processBatch(consumer, 1);
    List<TopicPartition> partitions = new ArrayList<>(arguments.partitions("reassigns"));
    consumer.pause(partitions);
    partitions.addAll(arguments.partitions("thenAlso"));
    consumer.assign(partitions);
    consumer.resume(arguments.partitions("reassigns"));
    return consumer;
  }

  private static KafkaConsumer<String, byte[]> outlivingItsSibling(Arguments arguments) {
    KafkaConsumer<String, byte[]> stays = assigned(arguments, "stays");
    try (KafkaConsumer<String, byte[]> leaves = assigned(arguments, "leaves")) {
      List<TopicPartition> own = arguments.partitions("leaves");
      do {
        PlainConsumer.processBatch(leaves, POLL.toMillis());
        PlainConsumer.processBatch(stays, POLL.toMillis());
      } while (own.stream().mapToLong(leaves::position).sum() < 50);
    }
    return stays;
  }

  private static KafkaConsumer<String, byte[]> assigned(Arguments arguments, String name) {
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    consumer.assign(arguments.partitions(name));
    return consumer;
  }
}
