package com.example.jobs;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Subscribes to {@code topics} and commits after each poll that had records. It says when it has a
 * position in a partition that it was given, since it then misses nothing that comes later. With
 * {@code closes=true} it closes its consumer when the JVM is told to end.
 */
public final class GroupMemberJob implements ConsumerRebalanceListener {
  private final Set<TopicPartition> justGiven = new HashSet<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile boolean stopping;

  private GroupMemberJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    GroupMemberJob job = new GroupMemberJob();
    if (Boolean.parseBoolean(arguments.get("closes", ""))) {
      Runtime.getRuntime().addShutdownHook(new Thread(job::stop));
    }
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      consumer.subscribe(arguments.list("topics"), job);
      while (!job.stopping) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
        for (TopicPartition partition : job.justGiven) {
          System.out.println(
              "Has a position in " + partition + ": " + consumer.position(partition));
        }
        job.justGiven.clear();
      }
    } finally {
      job.closed.complete(true);
    }
  }

  private void stop() {
    stopping = true;
    closed.join();
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    justGiven.addAll(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    justGiven.removeAll(partitions);
  }
}
