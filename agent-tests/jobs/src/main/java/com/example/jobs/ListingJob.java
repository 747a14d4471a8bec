package com.example.jobs;

import com.example.consumer.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Assigns all that {@code partitionsFor} lists for {@code topics}, and commits after each poll.
 *
 * <ul>
 *   <li>{@code ownList=true}: takes {@code records(partition)} for the partitions that it listed
 *   <li>{@code lookEvery}: lists again after this many milliseconds, and reads what is new from the
 *       beginning
 * </ul>
 */
public final class ListingJob {
  private final Arguments arguments;
  private final KafkaConsumer<String, byte[]> consumer;
  private final List<TopicPartition> listed = new ArrayList<>();

  private ListingJob(Arguments arguments) {
    this.arguments = arguments;
    consumer = new KafkaConsumer<>(arguments.consumerSettings());
  }

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    long interval = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(arguments.get("lookEvery", "0")));
    ListingJob job = new ListingJob(arguments);
    job.assignNewPartitions();
    long lookedAt = System.nanoTime();
    while (true) {
      job.processBatch();
      if (interval > 0 && System.nanoTime() - lookedAt > interval) {
        List<TopicPartition> found = job.assignNewPartitions();
        if (!found.isEmpty()) {
          job.consumer.seekToBeginning(found);
        }
        lookedAt = System.nanoTime();
      }
    }
  }

  private List<TopicPartition> assignNewPartitions() {
    List<TopicPartition> found = new ArrayList<>();
    for (String topic : arguments.list("topics")) {
      for (PartitionInfo partition : consumer.partitionsFor(topic)) {
        found.add(new TopicPartition(topic, partition.partition()));
      }
    }
    found.removeAll(listed);
    if (listed.addAll(found)) {
      consumer.assign(listed);
    }
    return found;
  }

  private void processBatch() {
    ConsumerRecords<String, byte[]> polled =
        consumer.poll(Duration.ofMillis(arguments.batchMillis()));
    List<ConsumerRecord<String, byte[]>> taken = new ArrayList<>();
    if (Boolean.parseBoolean(arguments.get("ownList", ""))) {
      listed.forEach(partition -> taken.addAll(polled.records(partition)));
    } else {
      polled.forEach(taken::add);
    }
    for (ConsumerRecord<String, byte[]> record : taken) {
      System.out.println("Processed " + record.key() + " (" + record.value().length + " bytes)");
    }
    if (!polled.isEmpty()) {
      consumer.commitSync();
    }
    System.out.println("Batch of " + taken.size() + " records done");
  }
}
