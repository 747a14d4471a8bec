package com.example.jobs.habits;

import brave.Tracing;
import brave.handler.SpanHandler;
import brave.kafka.clients.KafkaTracing;
import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Takes {@code records(partition)} for the partitions that it listed, and commits after each poll.
 *
 * <ul>
 *   <li>{@code commit=nextOffsets}: commits what the result names, not its positions. From client 4
 *   <li>{@code commit=transaction}: commits the positions of all of {@code assignment()} through a
 *       producer
 *   <li>{@code commit=afterRollback}: throws its first records away, and seeks all of {@code
 *       assignment()} back
 *   <li>{@code traced=true}: polls through Brave's wrapper
 * </ul>
 */
public final class OwnListJob {
  private final Arguments arguments;
  private final Consumer<String, byte[]> consumer;

  private OwnListJob(Arguments arguments, Consumer<String, byte[]> consumer) {
    this.arguments = arguments;
    this.consumer = arguments.list("traced").isEmpty() ? consumer : Traced.around(consumer);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      new OwnListJob(arguments, consumer).read(Listing.of(arguments, consumer));
    }
  }

  private void read(List<TopicPartition> partitions) throws ReflectiveOperationException {
    consumer.assign(partitions);
    if (arguments.get("commit", "").equals("afterRollback")) {
      while (consumer.poll(Duration.ofMillis(arguments.batchMillis())).isEmpty()) {
        Output.batchDone(0);
      }
      consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
    }
    while (true) {
      ConsumerRecords<String, byte[]> records =
          consumer.poll(Duration.ofMillis(arguments.batchMillis()));
      int taken = 0;
      for (TopicPartition partition : partitions) {
        List<ConsumerRecord<String, byte[]>> ofPartition = records.records(partition);
        ofPartition.forEach(Output::processed);
        taken += ofPartition.size();
      }
      commit(records);
      Output.batchDone(taken);
    }
  }

  @SuppressWarnings("unchecked")
  private void commit(ConsumerRecords<String, byte[]> records) throws ReflectiveOperationException {
    String way = arguments.get("commit", "");
    if (way.equals("nextOffsets")) {
      consumer.commitSync(
          (Map<TopicPartition, OffsetAndMetadata>)
              ConsumerRecords.class.getMethod("nextOffsets").invoke(records));
    } else if (!way.equals("transaction")) {
      consumer.commitSync();
    } else if (!records.isEmpty()) {
      Transactions.commit(arguments, consumer);
    }
  }

  /** Apart, so that the job runs without Brave's jars too. */
  private static final class Traced {
    static Consumer<String, byte[]> around(Consumer<String, byte[]> consumer) {
      return KafkaTracing.create(Tracing.newBuilder().addSpanHandler(new SpanHandler() {}).build())
          .consumer(consumer);
    }
  }
}
