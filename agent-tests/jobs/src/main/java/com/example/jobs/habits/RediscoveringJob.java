package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import com.example.jobs.LookTimer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Looks for new partitions of {@code topics} on a timer, and reads them from their beginning. */
public final class RediscoveringJob {
  private RediscoveringJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    LookTimer timer = new LookTimer(arguments);
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      List<TopicPartition> known = Listing.of(arguments, consumer);
      consumer.assign(known);
      while (true) {
        if (timer.isDue()) {
          List<TopicPartition> found = new ArrayList<>(Listing.of(arguments, consumer));
          found.removeAll(known);
          if (!found.isEmpty()) {
            known.addAll(found);
            consumer.assign(known);
            consumer.seekToBeginning(found);
            System.out.println("Found " + found.size() + " new partitions");
          }
        }
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
