package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads {@code topics} from the time {@code since}, and commits nothing. A partition with no record
 * since then is left to {@code auto.offset.reset}.
 */
public final class TimestampJob {
  private TimestampJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      List<TopicPartition> partitions = Listing.of(arguments, consumer);
      consumer.assign(partitions);
      Map<TopicPartition, Long> times = new HashMap<>();
      partitions.forEach(
          partition -> times.put(partition, Long.valueOf(arguments.get("since", ""))));
      consumer
          .offsetsForTimes(times)
          .forEach(
              (partition, found) -> {
                if (found != null) {
                  consumer.seek(partition, found.offset());
                }
              });
      while (true) {
        ConsumerRecords<String, byte[]> records =
            consumer.poll(Duration.ofMillis(arguments.batchMillis()));
        records.forEach(Output::processed);
        Output.batchDone(records.count());
      }
    }
  }
}
