package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Assigns its list and seeks to its store whenever {@code assignment()} differs from that list. It
 * saves its positions once {@code saveEvery} records have come.
 */
public final class AssignmentKeepingJob {
  private AssignmentKeepingJob() {}

  public static void main(String[] args) throws IOException {
    Arguments arguments = new Arguments(args);
    OffsetFolder store = new OffsetFolder(arguments);
    int saveEvery = Integer.parseInt(arguments.get("saveEvery", "1"));
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      Set<TopicPartition> wanted = new HashSet<>(Listing.of(arguments, consumer));
      int unsaved = 0;
      while (true) {
        if (!consumer.assignment().equals(wanted)) {
          System.out.println("Seeking to the store");
          consumer.assign(wanted);
          for (TopicPartition partition : wanted) {
            consumer.seek(partition, store.load(partition));
          }
        }
        ConsumerRecords<String, byte[]> records =
            consumer.poll(Duration.ofMillis(arguments.batchMillis()));
        records.forEach(Output::processed);
        unsaved += records.count();
        if (unsaved >= saveEvery) {
          for (TopicPartition partition : wanted) {
            store.save(partition, consumer.position(partition));
          }
          unsaved = 0;
        }
        Output.batchDone(records.count());
      }
    }
  }
}
