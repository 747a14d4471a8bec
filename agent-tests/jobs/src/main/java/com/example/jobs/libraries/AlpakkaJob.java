package com.example.jobs.libraries;

import akka.actor.ActorSystem;
import akka.kafka.ConsumerSettings;
import akka.kafka.Subscriptions;
import akka.kafka.javadsl.Consumer;
import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** An Alpakka source on the fixed {@code partitions}, each from offset 0. */
public final class AlpakkaJob {
  private static final int LARGEST_BATCH = 500;

  private AlpakkaJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    ActorSystem system = ActorSystem.create("orders");
    ConsumerSettings<String, byte[]> settings =
        ConsumerSettings.create(system, new StringDeserializer(), new ByteArrayDeserializer())
            .withProperties(arguments.kafka());
    Map<TopicPartition, Long> offsets = new HashMap<>();
    arguments.partitions("partitions").forEach(partition -> offsets.put(partition, 0L));
    Duration batch = Duration.ofMillis(arguments.batchMillis());

    Consumer.plainSource(settings, Subscriptions.assignmentWithOffset(offsets))
        .groupedWithin(LARGEST_BATCH, batch)
        .keepAlive(batch, Collections::emptyList)
        .runForeach(
            records -> {
              records.forEach(Output::processed);
              Output.batchDone(records.size());
            },
            system)
        .whenComplete((done, failure) -> system.terminate())
        .toCompletableFuture()
        .join();
  }
}
