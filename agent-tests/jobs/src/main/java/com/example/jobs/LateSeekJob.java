package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer that has offset 0 for the {@code stored} partitions, and is slow to seek there.
 *
 * <ul>
 *   <li>{@code topics}: it subscribes, and its listener takes {@code loading} milliseconds first
 *   <li>{@code partitions}: it assigns them, and throws a poll of 100 ms away first
 * </ul>
 */
public final class LateSeekJob implements ConsumerRebalanceListener {
  private final Arguments arguments;
  private final KafkaConsumer<String, byte[]> consumer;

  private LateSeekJob(Arguments arguments) {
    this.arguments = arguments;
    consumer = new KafkaConsumer<>(arguments.consumerSettings());
  }

  public static void main(String[] args) {
    new LateSeekJob(new Arguments(args)).run();
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    try {
      Thread.sleep(Long.parseLong(arguments.get("loading", "0")));
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
    seekToStored(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

  private void run() {
    if (arguments.list("topics").isEmpty()) {
      AnyClient.assign(consumer, arguments.partitions("partitions"));
      AnyClient.poll(consumer, 100);
      seekToStored(arguments.partitions("partitions"));
    } else {
      consumer.subscribe(arguments.list("topics"), this);
    }
    while (true) {
      PlainConsumer.processBatch(consumer, arguments.batchMillis());
    }
  }

  private void seekToStored(Collection<TopicPartition> assigned) {
    arguments.partitions("stored").stream()
        .filter(assigned::contains)
        .forEach(partition -> consumer.seek(partition, 0));
  }
}
