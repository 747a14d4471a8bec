package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Runs {@code readers} consumers in turn. Each is assigned {@code partitions}, and is closed once
 * it has been given more, or has read {@code records}. Then the job prints its {@link Leftovers}.
 */
public final class ShortLivedConsumersJob {
  private ShortLivedConsumersJob() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    Leftovers leftovers = new Leftovers();
    for (int left = Integer.parseInt(arguments.get("readers", "1")); left > 0; left--) {
      runOne(arguments, leftovers);
    }
    leftovers.printForever();
  }

  private static void runOne(Arguments arguments, Leftovers leftovers) {
    try (KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(arguments.consumerSettings())) {
      leftovers.watch(consumer);
      consumer.assign(arguments.partitions("partitions"));
      int assigned = arguments.partitions("partitions").size();
      long left = Long.parseLong(arguments.get("records", String.valueOf(Long.MAX_VALUE)));
      do {
        left -= AnyClient.poll(consumer, arguments.batchMillis()).count();
      } while (left > 0 && consumer.assignment().size() == assigned);
    }
  }
}
