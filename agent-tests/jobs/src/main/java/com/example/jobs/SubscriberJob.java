package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Subscribes to {@code topics} or a {@code pattern}, and commits only where it has read, so an idle
 * partition never gets a commit. Its rebalance listener seeks to the {@code topic:partition:offset}
 * in {@code seek}.
 */
public final class SubscriberJob implements ConsumerRebalanceListener {
  private final KafkaConsumer<String, byte[]> consumer;
  private final Map<TopicPartition, Long> seeks = new HashMap<>();
  private volatile boolean stopping;

  private SubscriberJob(Arguments arguments) {
    consumer = new KafkaConsumer<>(arguments.consumerSettings());
    for (String entry : arguments.list("seek")) {
      String[] fields = entry.split(":", -1);
      seeks.put(
          new TopicPartition(fields[0], Integer.parseInt(fields[1])), Long.valueOf(fields[2]));
    }
  }

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    SubscriberJob job = new SubscriberJob(arguments);
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    // A member that does not leave holds up its group's next start.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  job.stopping = true;
                  closed.join();
                }));
    try {
      if (arguments.list("pattern").isEmpty()) {
        job.consumer.subscribe(arguments.list("topics"), job);
      } else {
        job.consumer.subscribe(Pattern.compile(arguments.get("pattern", "")), job);
      }
      while (!job.stopping) {
        job.processBatch(arguments.batchMillis());
      }
      job.consumer.close();
    } finally {
      closed.complete(true);
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      System.out.println("The listener was given " + partition);
      Long offset = seeks.remove(partition);
      if (offset != null) {
        consumer.seek(partition, offset);
      }
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    partitions.forEach(partition -> System.out.println("The listener gave up " + partition));
  }

  private void processBatch(long millis) {
    ConsumerRecords<String, byte[]> records = AnyClient.poll(consumer, millis);
    Map<TopicPartition, OffsetAndMetadata> read = new HashMap<>();
    for (ConsumerRecord<String, byte[]> record : records) {
      System.out.println("Processed " + record.key() + " (" + record.value().length + " bytes)");
      read.put(
          new TopicPartition(record.topic(), record.partition()),
          new OffsetAndMetadata(record.offset() + 1));
    }
    if (!read.isEmpty()) {
      consumer.commitSync(read);
    }
    System.out.println("Batch of " + records.count() + " records done");
  }
}
