package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * A group member that subscribes to {@code topics} and commits nothing. It saves its offsets in a
 * store, and goes there when Kafka has none, which only {@code auto.offset.reset=none} tells it.
 */
public final class UncommittedMemberJob {
  private final KafkaConsumer<String, byte[]> consumer;
  private final OffsetFolder store;
  private Set<TopicPartition> reported = Collections.emptySet();

  private UncommittedMemberJob(Arguments arguments) throws IOException {
    consumer = new KafkaConsumer<>(arguments.consumerSettings());
    store = new OffsetFolder(arguments);
  }

  public static void main(String[] args) throws IOException {
    Arguments arguments = new Arguments(args);
    UncommittedMemberJob job = new UncommittedMemberJob(arguments);
    CompletableFuture<Boolean> left = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  job.consumer.wakeup();
                  left.join();
                }));
    try {
      job.consumer.subscribe(arguments.list("topics"));
      while (true) {
        job.processBatch(Duration.ofMillis(arguments.batchMillis()));
      }
    } catch (WakeupException stopped) {
      job.consumer.close();
    } finally {
      left.complete(true);
    }
  }

  private void processBatch(Duration timeout) throws IOException {
    try {
      ConsumerRecords<String, byte[]> records = consumer.poll(timeout);
      records.forEach(Output::processed);
      for (TopicPartition partition : records.partitions()) {
        store.save(partition, consumer.position(partition));
      }
      Output.batchDone(records.count());
      reportAssignment();
    } catch (NoOffsetForPartitionException e) {
      for (TopicPartition partition : e.partitions()) {
        consumer.seek(partition, store.load(partition));
      }
    }
  }

  /** Once it has its place in each partition. */
  private void reportAssignment() {
    Set<TopicPartition> assignment = consumer.assignment();
    if (!assignment.equals(reported)) {
      assignment.forEach(consumer::position);
      System.out.println("Holds " + assignment.size() + " partitions");
      reported = assignment;
    }
  }
}
