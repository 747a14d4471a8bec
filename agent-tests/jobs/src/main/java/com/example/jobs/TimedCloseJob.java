package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Polls {@code partitions} until it has been given more, and calls {@code close(long, TimeUnit)}.
 * Then it prints its {@link Leftovers}, and holds on to the closed consumer as a field would.
 */
public final class TimedCloseJob {
  private static final List<Object> KEPT = new ArrayList<>();

  private TimedCloseJob() {}

  public static void main(String[] args) throws InterruptedException, ReflectiveOperationException {
    Arguments arguments = new Arguments(args);
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    KEPT.add(consumer);
    consumer.assign(arguments.partitions("partitions"));
    do {
      AnyClient.poll(consumer, arguments.batchMillis());
    } while (consumer.assignment().size() == arguments.partitions("partitions").size());
    KafkaConsumer.class
        .getMethod("close", long.class, TimeUnit.class)
        .invoke(consumer, 5L, TimeUnit.SECONDS);
    Leftovers leftovers = new Leftovers();
    KEPT.forEach(leftovers::watch);
    leftovers.printForever();
  }
}
