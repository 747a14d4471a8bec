package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Asks the cluster at {@code other} for its topic's partitions, and assigns those on its own. */
public final class OtherClusterJob {
  private OtherClusterJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    Map<String, Object> other = arguments.consumerSettings();
    other.put("bootstrap.servers", arguments.get("other", ""));
    try (KafkaConsumer<String, byte[]> lister = new KafkaConsumer<>(other);
        KafkaConsumer<String, byte[]> consumer =
            new KafkaConsumer<>(arguments.consumerSettings())) {
      consumer.assign(Listing.of(arguments, lister));
      while (true) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
  }
}
