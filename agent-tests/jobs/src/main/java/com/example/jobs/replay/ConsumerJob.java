package com.example.jobs.replay;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer of {@code partitions} with a {@link FlakyOutput}. It commits the same offsets, and
 * prints what was committed. It drops a result that it fails on, or with {@code dies=true} ends
 * there.
 */
public final class ConsumerJob {
  private ConsumerJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    FlakyOutput output = new FlakyOutput(arguments);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      AnyClient.assign(consumer, arguments.partitions("partitions"));
      output.store.offsets.forEach(consumer::seek);
      while (true) {
        try {
          process(consumer, AnyClient.poll(consumer, arguments.batchMillis()), output);
        } catch (IllegalStateException failure) {
          System.out.println(failure.getMessage());
          if (!arguments.list("dies").isEmpty()) {
            throw failure;
          }
        }
      }
    }
  }

  private static void process(
      KafkaConsumer<String, byte[]> consumer,
      ConsumerRecords<String, byte[]> records,
      FlakyOutput output)
      throws Exception {
    List<String> keys = new ArrayList<>();
    records.forEach(record -> keys.add(record.key()));
    output.write(keys);
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
    for (ConsumerRecord<String, byte[]> record : records) {
      output.store.put(record.topic(), record.partition(), record.offset(), record.offset() + 1);
      next.put(
          new TopicPartition(record.topic(), record.partition()),
          new OffsetAndMetadata(record.offset() + 1));
    }
    if (!next.isEmpty()) {
      consumer.commitAsync(
          next,
          (offsets, failure) ->
              offsets.forEach(
                  (partition, commit) ->
                      System.out.println("Committed " + partition + " " + commit.offset())));
    }
    output.finish(keys);
  }
}
